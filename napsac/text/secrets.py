"""Well-known kinds of key and token. Only those with a telling form, to avoid false alarms."""

import os
import re
from collections.abc import Iterator
from functools import cache

_PASSWORD = "a password in a connection address"
_PASSWORD_PLACES = (
    # As in postgres://user:password@host, where digits alone after the colon could be a port.
    r"(?<=://)[^\s:/?#\[\]]{0,100}:(?!\d+[?#\]),])[^\s/\"`]{1,200}(?=@[\w\[])",
    # As in jdbc:mysql://host/db?password=… and Server=host;Password=…
    r"(?<=[?&;])(?i:password|pwd(?<=;pwd))=[^\s&;\"'`)]{1,200}",
)
TOKEN_VARIABLES = ("NOTION_TOKEN", "NOTION_API_TOKEN")
REDACTION = "[secret]"
_UUID = r"[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}"
_KINDS = {
    "a Notion token": r"ntn_[A-Za-z0-9]{36,}|secret_[A-Za-z0-9]{40,}",
    "an Anthropic key": r"sk-ant-[\w-]{24,}",
    "an OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{32,})",
    "an OpenRouter key": r"sk-or-v\d-[A-Za-z0-9]{32,}",
    "a Groq key": r"gsk_[A-Za-z0-9]{32,}",
    "an xAI key": r"xai-[A-Za-z0-9]{40,}",
    "a Perplexity key": r"pplx-[A-Za-z0-9]{40,}",
    "a Cerebras key": r"csk-[a-z0-9]{40,}",
    "an NVIDIA key": r"nvapi-[\w-]{60,}",
    "a Replicate token": r"r8_[A-Za-z0-9]{32,}",
    "a Pinecone key": r"pcsk_\w{50,}",
    "a LangSmith key": r"lsv2_(?:pt|sk)_[a-f0-9]{32}\w*",
    "a Tavily key": r"tvly-(?:dev-|prod-)?[A-Za-z0-9]{28,}",
    "a Together key": r"tgp_v1_[\w-]{40,}",
    "a Jina key": r"jina_[a-f0-9]{32}[\w-]{20,}",
    "a Mem0 key": r"m0-[A-Za-z0-9]{40}",
    "a Firecrawl key": r"fc-[a-f0-9]{32}",
    "an ElevenLabs key": r"sk_[a-f0-9]{48}",
    "a Langfuse key": rf"sk-lf-{_UUID}",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}",
    "an AWS access key": r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    "an AWS secret key": r"(?i:aws_secret_access_key)[\"']? ?[=:] ?[\"']?[A-Za-z0-9/+]{40}",
    "a Google API key": r"AIza[\w-]{35,}",
    "a Google OAuth secret": r"GOCSPX-[\w-]{24,}|ya29\.[\w-]{50,}",
    "an Azure storage key": r"AccountKey=[A-Za-z0-9+/]{80,}=*",
    "a DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "a Databricks token": r"dapi[a-f0-9]{32}",
    "a Docker token": r"dckr_(?:pat|oat)_[\w-]{24,}",
    "a Supabase key": r"sbp_[a-f0-9]{40}|sb_secret_[\w-]{24,}",
    "a Netlify token": r"nfp_[A-Za-z0-9]{36}",
    "a Vault token": r"hv[sb]\.[\w-]{24,}",
    "a Doppler token": r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,}",
    "a 1Password token": r"ops_eyJ[\w+/=-]{100,}",
    "a Tailscale key": r"tskey-[a-z]+-[A-Za-z0-9]{8,}-[A-Za-z0-9]{20,}",
    "a Grafana token": r"glsa_\w{40,}|glc_[\w+/=]{32,}",
    "a Sentry token": r"sntry[su]_[\w+/=]{60,}",
    "a Postman key": r"PMAK-[a-f0-9]{24}-[a-f0-9]{34}",
    "an Atlassian token": r"ATATT3[\w=-]{100,}",
    "a Linear key": r"lin_api_[A-Za-z0-9]{40,}",
    "a Figma token": r"figd_[\w-]{38,}",
    "an Airtable token": r"pat[A-Za-z0-9]{14}\.[a-f0-9]{64}",
    "a Shopify token": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    "a Telegram bot token": r"(?:bot)?\d{8,12}:A[\w-]{32,}",
    "a Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
    "a Discord bot token": r"[MNO][A-Za-z0-9]{23,27}\.G[\w-]{5}\.[\w-]{38}",
    "a Slack token": r"xox[abeprs]-\d[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{20,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    "a Square token": r"sq0(?:atp|csp)-[\w-]{22,}",
    "a HubSpot token": rf"pat-(?:na|eu)\d-{_UUID}",
    "a Mailchimp key": r"[a-f0-9]{32}-us\d\d?\b",
    "a Brevo key": r"xkeysib-[a-f0-9]{64}-[A-Za-z0-9]{16}",
    "a Resend key": r"re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a PyPI token": r"pypi-AgE[\w-]{40,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "a signed web token": r"eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,}",
    "a private key": r"-----BEGIN (?:[A-Z0-9]+ )?PRIVATE KEY(?: BLOCK)?-----(?:\s*[\w+/=]{16,})*",
    "an age key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    _PASSWORD: "|".join(_PASSWORD_PLACES),
}
# Not inside a word, though after an escape such as `\n` or `%20`. The look-ahead passes quickly
# over ordinary words, which are shorter than any secret.
_START = r"(?=\S{8})(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_PLACEHOLDER = re.compile(r"[xX]{12}|0{20}|[_-](?:your|YOUR)[_-]|EXAMPLE")
# Parts of the example keys in the manuals of Telegram, GitHub, Google, MongoDB, Oracle and JWT.
_DOCUMENTED = (
    "AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw",
    "16C7e42F292c6912E7710c838347Ae178B4a",
    "DaGmWKa4JsXZ-HjGw7ISLn_3namBGewQe",
    ":D1fficultP%40ssw0rd",
    "scott:tiger",
    ".eyJzdWIiOiIxMjM0NTY3ODkwIiwibmFtZSI6IkpvaG4gRG9lIi",
)
_NO_PASSWORD = re.compile(
    r"""
    [<\[{].* | [*x.…•]+ | X+ | your\D* | YOUR.*     # a blank to fill in
    | \$[A-Z_{(].* | %s | %\w+% | %\(.*             # a variable
    | [A-Z_]+_(?:PASSWORD|TOKEN|KEY)
    | [a-z_-]*password[a-z_-]*                      # the word itself, as in user:password@host
    | (?i:\$?(?:(?:my|the|db|some|user|test|example)[_-]?)?(?:pass(?:word|wd)?|pwd?|secret|token))
    | (?i:change_?me|redacted|example|x-oauth-basic)
    """,
    re.VERBOSE,
)


@cache
def _any_secret() -> re.Pattern[str]:
    """Compiled on first use, which `napsac --help` never comes to."""
    forms = "|".join(f"({form})" for form in _KINDS.values())
    return re.compile(f"{_START}(?:{forms})", re.ASCII)


def find_secrets(text: str) -> Iterator[tuple[str, int]]:
    """The kind of each secret and its line number."""
    for number, line in enumerate(text.split("\n"), 1):
        for found in _any_secret().finditer(line):
            if kind := _kind(found):
                yield kind, number


def redacted(text: str) -> str:
    return _any_secret().sub(lambda found: REDACTION if _kind(found) else found[0], text)


def secrets_in(text: str) -> list[str]:
    """What `redacted` takes out, in order."""
    return [found[0] for found in _any_secret().finditer(text) if _kind(found)]


def _kind(found: re.Match[str]) -> str | None:
    """None for what only stands for a secret."""
    assert found.lastindex is not None
    kind, text = list(_KINDS)[found.lastindex - 1], found[0]
    if _PLACEHOLDER.search(text) or any(example in text for example in _DOCUMENTED):
        return None
    if kind == _PASSWORD:
        name, password = re.split("[:=]", text, maxsplit=1)
        # A password that repeats the user's name, as in `guest:guest`, is a well-known default.
        if password == name or _NO_PASSWORD.fullmatch(password):
            return None
    return kind


def token_from_env() -> str:
    tokens = (os.environ.get(name, "").strip() for name in TOKEN_VARIABLES)
    return next((token for token in tokens if token), "")
