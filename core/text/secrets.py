"""Cuts keys and passcodes out of text."""

import re

CUT = "…"

_TOKEN_SHAPES = re.compile(
    r"""
    -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END[A-Z ]{0,50}-----|\Z)
    | (?<![A-Za-z0-9-]) (?<![\w-]_) (?:
        (?:xox[a-z]|xoxe\.xox[a-z]|xapp|xwfp)-[\w-]{8,}                   # Slack
      | (?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_)(?=[\w-]*[\dA-Z])[\w-]{20,}
      | (?:[sr]k_(?:live|test)|whsec)_\w{10,}                             # Stripe
      | sk-(?=[\w-]*[\dA-Z])[\w-]{20,}                                    # OpenAI, Anthropic
      | (?:AKIA|ASIA)[A-Z0-9]{16} | LTAI[A-Za-z0-9]{12,}                  # AWS, Alibaba Cloud
      | (?:AIza|ya29\.|GOCSPX-)[\w-]{25,}                                 # Google
      | SG\.[\w-]{16,}\.[\w-]{16,}                                        # SendGrid
      | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*                                   # JSON web token
      | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}                           # Discord
      | \d{8,10}:AA[\w-]{30,}                                             # Telegram
    )""",
    re.VERBOSE | re.ASCII,
)

_PASSWORD = r"""(?: (?<!1)pass(?:word|code|phrase|wd)   # 1Password is a product
    | (?<![a-z]) (?: pw(?![a-z]) | pwd(?=\ ?[:=：]|\ is\ )
                   | pin(?:\ code)?(?=(?:\ is|\ ?[:=：は是])\ ?\w{0,8}\d) )
    | _pass(?=\ ?=) | ＰＷ | パスワード | ﾊﾟｽﾜｰﾄﾞ | パスコード | パスフレーズ | 暗証番号 | 認証コード
    | 密码 | 密碼 | 口令 | 提取码 | 验证码 | 驗證碼 )"""
_KEY = r"""(?: (?:api|access|account|secret|private|signing)[ _-]?key | secret | token
    | APIキー | トークン | 密钥 | 密鑰 | 令牌 )"""
_GAP = r"[ \t\u00a0\u3000]{0,20}+"
# From the end of a name to its value, as in `"name": `, `**name:** ` and `name => `.
_ASSIGNED = rf"""[*_"'`】]{{0,2}} (?:\ is)? {_GAP} (?>=>|->|[:=：＝→】]) [*_]{{0,2}}+ {_GAP} \s{{0,3}}+"""
_QUOTED = r"""```[^`]{1,200}``` | "[^"\n]{1,80}" | `[^`\n]{1,80}` | [「『“][^」』”\n]{1,80}[」』”]"""

# In each pattern, what comes before `value` stays.
_NAMED_VALUES = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE | re.ASCII)
    for pattern in (
        r"://[^\s/:@]{0,200}:(?P<value>[^\s/]{1,200})(?=@)",
        r"""(?: hooks\.slack(?:-gov)?\.com/\w+/ | discord(?:app)?\.com/api/(?:v\d+/)?webhooks/
            | open-apis/bot/v2/hook/ ) (?P<value>[\w/-]+)""",
        r"""[?&#;] (?: [\w-]{0,30}(?:token|secret|signature|password|passcode|credential|api_?key|[_-]key)
            | key | sig | pwd | pass | auth | code | jwt | hm | session_?id ) = (?P<value>[\w%.~+/=:-]+)""",
        r"""(?:bearer|authorization:\ ?(?:basic|token))\ +
            (?P<value>(?=[a-z]*[\d_=-])[\w.~+/=-]{12,})""",
        r"(?: curl\ .{0,300}?(?<=\ )(?:-u|--user)\ [^\s:]{1,80}: | mysql.{0,200}?\ -p ) (?P<value>[!-~]+)",
        r"<password>(?P<value>[^<]{1,80})(?=</)",
        # A phrase is several words, so the rest of the line goes.
        rf"""(?: pass\ ?phrase | (?:seed|recovery)\ phrase | パスフレーズ | 助记词 | 助記詞 ) {_ASSIGNED}
            (?P<value> (?!["'`「『“]) [^\n]{{1,300}} )""",
        # After a colon or an equals sign, any value is a password.
        rf"""{_PASSWORD} {_ASSIGNED}
            (?P<value> {_QUOTED} | '[^'\n]{{1,80}}' | [!-~！-＋－-～]+ | [ぁ-ヿ]+(?=\s|$) )""",
        # These also mean a round of work and a path, so the value must mix letters and digits.
        rf"""(?:(?<![a-z])pass|パス) (?:{_ASSIGNED}|は{_GAP})
            (?P<value> (?=\w{{0,40}}\d) (?=\w{{0,40}}[a-z]) \w{{6,}}+ [!#-&*+?@^]*+ (?![!-~]{{2}}) )""",
        rf"""{_KEY} (?:{_ASSIGNED}|\ is\ |は|是|为|為) {_GAP} ["'`]{{0,3}}
            (?P<value> (?<=["'`]) (?=[^\s"'`]{{0,80}}\d) [!#-&(-_a-~]{{12,200}} (?=["'`])
            | (?=[\w.~+/=-]{{0,80}}\d) [\w.~+/=-]{{12,}} )""",
    )
]

# In running prose the next word may be no password: "the password is wrong", "password reset".
_IN_PROSE = re.compile(
    rf"""{_PASSWORD}
    (?P<link> (?:\ (?:for|to|of|on)(?:\ [^\s]{{1,30}}){{1,4}}?)?
              (?:(?:\ (?:is|was|are|will\ be|now|still|has\ been|(?:changed\ |set\ |reset\ )?to))+:?|:|'s)
      | \ ? (?: は(?:こちら|これ|以下)(?:です)? | [はがを] | [就还還]?是
              | 已?(?:改|换|換|设置?|設置?|重置)?[成为為]了? )
        [、,，:：]? \n? )?
    (?:\ -(?=\ ))? {_GAP}
    (?P<value> {_QUOTED} | [!-~０-９Ａ-Ｚａ-ｚ]{{3,}} )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_STATES_OF_A_PASSWORD = re.compile(
    r"""(?: \w+(?:ed|ing|ly) | the|not|too|for|and|but|now|still|also|just|same|wrong|correct
    |incorrect|invalid|mandatory|necessary
    |right|fine|okay|empty|blank|weak|strong|long|short|set|reset|sent|gone|lost|new|old|different|optional|case
    |in|on|at|with|from|under|your|our|his|her|their|its|what|where|that|this|here|there|all|only|never|always
    |very|really|good|bad|broken|unknown|secret|safe|valid|visible|hidden|shown|written|kept|due|about|out|being
    |log|login|get|use|access|open|sign|unlock|something|you|everyone|one )""",
    re.VERBOSE | re.IGNORECASE,
)
# Most messages hold no secret; this finds the others at a fraction of the cost.
_HINT = re.compile(
    r"pass|pw|pin|key|secret|token|phrase|bearer|basic|curl|mysql|://|[?&#;]\w"
    r"|ｐｗ|パス|ﾊﾟｽ|証|キー|トークン|密|令|码|碼|助"
)


def redact(text: str) -> str:
    """Replace known token shapes, named passwords and secret URL parameters with `…`."""
    text = _TOKEN_SHAPES.sub(CUT, text)
    if not _HINT.search(text.lower()):
        return text
    for pattern in _NAMED_VALUES:
        text = pattern.sub(_cut_value, text)
    return _IN_PROSE.sub(_cut_if_password, text)


def _cut_value(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start("value")] + CUT


def _cut_if_password(match: re.Match[str]) -> str:
    value, link = match["value"], match["link"]
    word = value.rstrip(".,;:!?)")
    if not link and not match.string[match.start("value") - 1].isspace() and match[0][0].isascii():
        return match[0]  # "passwords", "password_reset"
    is_prose = bool(re.fullmatch(r"[(*_]?[A-Za-z]+(?:['/-][A-Za-z]+)*[*_]?|[^\w]*", word))
    if "://" in value or (is_prose and (not link or _STATES_OF_A_PASSWORD.fullmatch(word))):
        return match[0]
    return _cut_value(match)
