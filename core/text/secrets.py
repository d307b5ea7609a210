"""Cuts keys and passcodes out of text."""

import re

CUT = "…"

_TOKEN_SHAPES = re.compile(
    r"""
    -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END[A-Z ]{0,50}-----|\Z)
    | (?<![A-Za-z0-9_-]) (?:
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

_PASSWORD = r"""(?: pass(?:word|code|phrase|wd) | (?<![a-z])(?:pwd?|pin(?:\ code)?)(?=\ ?[:=：])
    | パスワード | パスコード | パスフレーズ | 暗証番号 | 密码 | 密碼 | 口令 | 提取码 | 验证码 | 驗證碼 )"""
_KEY = r"""(?: (?:api|access|secret|private|signing)[ _-]?key | secret | token
    | APIキー | トークン | 密钥 | 密鑰 | 令牌 )"""

# In each pattern, what comes before `value` stays.
_NAMED_VALUES = [
    re.compile(pattern, re.VERBOSE | re.IGNORECASE | re.ASCII)
    for pattern in (
        r"://[^\s/:@]{0,200}:(?P<value>[^\s/]{1,200})(?=@)",
        r"""(?: hooks\.slack(?:-gov)?\.com/\w+/ | discord(?:app)?\.com/api/(?:v\d+/)?webhooks/
            | open-apis/bot/v2/hook/ ) (?P<value>[\w/-]+)""",
        r"""[?&#;] (?: [\w-]{0,30}(?:token|secret|signature|password|passcode|credential|api_?key|[_-]key)
            | key | sig | pwd | pass | auth | code | jwt | hm | session_?id ) = (?P<value>[\w%.~+/=:-]+)""",
        r"(?:bearer|authorization:\ ?basic)\ +(?P<value>(?=[a-z]*[\d_=-])[\w.~+/=-]{12,})",
        # After a colon or an equals sign, any value is a password.
        rf"""{_PASSWORD} [*_"'`]{{0,2}} (?:\ is)? [ \u3000]{{0,3}} [:=：＝] [*_]{{0,2}}+ \s{{0,3}}
            (?P<value> "[^"\n]{{1,80}}" | '[^'\n]{{1,80}}' | `[^`\n]{{1,80}}` | 「[^」\n]{{1,80}}」
            | [!-~！-＋－-～]+ | [ぁ-ヿ]+(?=\s|$) )""",
        rf"""{_KEY} [*_"'`]{{0,2}} (?:\ is\ |\ ?[:=：＝]|は|是) \ {{0,3}} ["'`]?
            (?P<value> (?=[\w.+/=-]{{0,80}}\d) [\w.+/=-]{{12,}} )""",
    )
]

# In running prose the next word may be no password: "the password is wrong", "password reset".
_IN_PROSE = re.compile(
    rf"""{_PASSWORD}
    (?P<link> (?:\ (?:for|to|of|on)(?:\ [^\s]{{1,30}}){{1,4}}?)?
              (?:(?:\ (?:is|was|are|will\ be|now|still|has\ been|(?:changed\ |set\ |reset\ )?to))+:?|:)
      | \ ?(?:は|が|を|是|为|為|改成了?|改为|改為|换成了?)[、,，:：]? )?
    [ \u3000]{{0,3}}
    (?P<value> "[^"\n]{{1,80}}" | `[^`\n]{{1,80}}` | [「“][^」”\n]{{1,80}}[」”]
      | [!-~０-９Ａ-Ｚａ-ｚ]{{3,}} )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_STATES_OF_A_PASSWORD = re.compile(
    r"""(?: \w+(?:ed|ing|ly) | the|not|too|for|and|but|now|still|also|just|same|wrong|correct
    |incorrect|invalid
    |right|fine|okay|empty|blank|weak|strong|long|short|set|reset|sent|gone|lost|new|old|different|optional|case
    |in|on|at|with|from|under|your|our|his|her|their|its|what|where|that|this|here|there|all|only|never|always
    |very|really|good|bad|broken|unknown|secret|safe|valid|visible|hidden|shown|written|kept|due|about|out|being
    |log|login|get|use|access|open|sign|unlock|something|you|everyone|one )""",
    re.VERBOSE | re.IGNORECASE,
)
# Most messages hold no secret; this finds the others at a fraction of the cost.
_HINT = re.compile(
    r"pass|pw|pin|key|secret|token|bearer|basic|://|[?&#;]\w|パス|暗証|キー|トークン|密|令|码|碼"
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
