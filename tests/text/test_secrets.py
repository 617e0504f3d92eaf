"""Keys are recognised by their form, and what only stands for one is not. All are made up."""

import pytest

from napsac.text.secrets import find_secrets, redacted

MIXED, HEX = "Ab1Cd2Ef3G", "0a1b2c3d"
PASSWORD = "a password in a connection address"


@pytest.mark.parametrize(
    ("prefix", "rest", "kind"),
    [
        ("gsk_", MIXED * 5, "a Groq key"),
        ("sk-or-v1-", HEX * 8, "an OpenRouter key"),
        ("xai-", MIXED * 8, "an xAI key"),
        ("pplx-", MIXED * 5, "a Perplexity key"),
        ("r8_", MIXED * 4, "a Replicate token"),
        ("dop_v1_", HEX * 8, "a DigitalOcean token"),
        ("shpat_", HEX * 4, "a Shopify token"),
        ("lin_api_", MIXED * 4, "a Linear key"),
        ('{"env": "A=1\\nghp_', MIXED * 4, "a GitHub token"),
        ("Bearer%20ghp_", MIXED * 4, "a GitHub token"),
        ("m0-", MIXED * 4, "a Mem0 key"),
        ("sk_", HEX * 6, "an ElevenLabs key"),
        ("AWS_SECRET_ACCESS_KEY=", MIXED * 4, "an AWS secret key"),
        ("", f"{HEX * 4}-us12", "a Mailchimp key"),
        ("postgres://app:", "your9Dogs@db", PASSWORD),
        ("7012345678:", f"AAF{MIXED * 3}_-", "a Telegram bot token"),
        ("https://api.telegram.org/bot7012345678:", f"AAF{MIXED * 3}_-", "a Telegram bot token"),
        ("postgres://app:", "Tr0ub4dor@db.example.com:5432/app", PASSWORD),
        ("mongodb+srv://ana@corp.example:", "p@ss#W0rd@cluster.example", PASSWORD),
        ("redis://:", "hunter22@[::1]:6379", PASSWORD),
        ("mysql://root:", "48151623@localhost", PASSWORD),
        ("jdbc:mysql://db.example/app?user=a&password=", "Tr0ub4dor", PASSWORD),
        ("Server=db;User Id=sa;Password=", "Tr0ub4dor;", PASSWORD),
    ],
)
def test_a_secret_is_found_and_redacted(prefix, rest, kind):
    text = f"Deploys\nUse `{prefix}{rest}` there."
    assert list(find_secrets(text)) == [(kind, 2)]
    assert rest[:8] not in redacted(text)
    assert list(find_secrets(redacted(text))) == []


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "110201543:" + "AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw",
        "gho_" + "16C7e42F292c6912E7710c838347Ae178B4a",
        "gsk_" + "x" * 52,
        "xai-grok-is-a-model-with-a-very-long-hyphenated-name-indeed",
        *(
            f"postgres://user:{password}@host/db"
            for password in ("password", "PASS", "<password>", "${DB_PASS}", "$PW", "****", "user")
        ),
        "postgresql://scott:tiger@localhost/test",
        "http://localhost:3000,ana@corp.example",
        "postgres://app:apppassword@localhost",
        "postgresql://postgres:[YOUR-PASSWORD]@db.example",
        "http://localhost:3000/@ana, https://a.example:8080?to=b@c.example",
        "[http://a.example:80](mailto:b@c.example) ssh://git@github.com:22/a",
        "https://zoom.example/j/1?pwd=Ab1Cd2Ef3G",
    ],
)
def test_what_only_looks_like_a_secret_passes(text):
    assert list(find_secrets(text)) == []
    assert redacted(text) == text
