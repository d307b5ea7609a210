import pytest

from core.text.secrets import redact

# Built in pieces, so that secret scanners leave this file alone.
TOKENS = [
    "xoxb-" + "1234567890-abcdefghijKLMNOP",
    "xapp-" + "1-A0123-456-abcdef",
    "ghp_" + "a1B2" * 9,
    "sk-" + "proj-" + "a1B2" * 8,
    "sk_live_" + "a1B2" * 6,
    "AKIA" + "ABCD2345" * 2,
    "AIza" + "a1B2c" * 7,
    "eyJhbGciOiJub25l" + ".eyJzdWIiOiIxIn0" + ".c2lnbmF0dXJl",
    "M" + "TA1" * 8 + ".Gabcde." + "a1B2" * 8,
    "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("around", ["use {} for now", "これ{}です", "`{}`", "_{}"])
def test_known_token_shapes_are_cut(token, around):
    assert redact(around.format(token)) == around.format("…")


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("password: {}", "hunter"),
        ("Passphrase: {}\nsee you there", "correct horse battery staple"),
        ("助记词：{}", "apple river stone cloud"),
        ("*Passcode:* {} see you there", "482913"),
        ("Passcode {}", "482913"),
        ("the wifi password is {} for today", "sunflower"),
        ("the password for the staging db is {} btw", "Tr0ub4dor&3"),
        ("I changed the password to {} ok", "s3cret!"),
        ("DB_PASSWORD={} make run", "abc"),
        ('{{"password": {}}}', '"correct horse"'),
        ("パスワードは{}です", "sakura2026"),
        ("パスコード：{}", "１２３４５６"),
        ("パスワードは{}です", "「さくら」"),
        ("密码是{}，别外传", "abc123"),
        ("會議密碼：{}", "8642"),
        ("api_key = {}", "a1b2c3d4e5f6g7h8"),
        ("Authorization: Bearer {}", "a1b2c3d4e5f6.g7h8"),
        ("postgres://app:{}@db.example/main", "s3cret"),
        ("https://zoom.example/j/123?pwd={}&from=chat", "QWxhZGRpbg.1"),
        ("https://files.example/a.png?t={}", "xoxe-" + "123456789-abc"),
        ("https://s3.example/a?X-Amz-Signature={}", "deadbeef"),
        ("https://hooks.slack.com/services/{}", "T000/B000/XXXX"),
        ("password    =\u00a0{}", "hunter"),
        ("password => {}", "'hunter two'"),
        ("password - {}", "hunter2"),
        ("password:\n{}", "```\nhunter\n```"),
        ("<password>{}</password>", "hunter"),
        ("user: admin pass: {}", "hunter2"),
        ("DB_PASS={}", "hunter"),
        ("the pw is {}", "hunter2"),
        ("the PIN is {}", "8642"),
        ("curl -s -u admin:{} https://example.com", "hunter"),
        ("mysql -u root -p{} shop", "hunter"),
        ("**token:** {}", "a1b2c3d4e5f6g7h8"),
        ("SECRET_KEY='{}'", "abc#d1$efg^hijk"),
        ("【パスワード】{}", "sakura"),
        ("ＰＷ：{}", "sakura"),
        ("パスは{}です", "sakura2026"),
        ("パスワードはこちらです：{}", "sakura2026"),
        ("パスワードは\n{}\nです", "sakura2026"),
        ("密码已重置为{}", "abc123"),
        ("密码还是{}", "abc123"),
        ("密码：{}", "“芝麻开门”"),
    ],
)
def test_a_named_secret_is_cut_once_and_for_all(around, secret):
    assert redact(around.format(secret)) == redact(around.format("…")) == around.format("…")


@pytest.mark.parametrize(
    "text",
    [
        "the password reset mail never arrives",
        "my password is wrong again",
        "the password is expired",
        "passwords are stored in the vault",
        "I forgot my password, can you help?",
        "see password_reset.py and the token parser",
        "パスワードを忘れました",
        "密码是多少？",
        "1Password is down",
        "first pass: rename things; pass: 1200 fail: 3",
        "pin: the release notes",
        "パスは src/v2/main.py です",
        "docker run -u 1000:1000 -p8080:80 shop",
        "the key is to retry; task-management-and-planning-tools",
        "https://example.com/search?q=keys&page=2 and ssh://git@example.com:22/repo",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text
