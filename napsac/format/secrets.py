"""Well-known kinds of key and token. Only formats with a telling prefix, to avoid false alarms."""

import re
from collections.abc import Iterator

_KINDS = {
    "a Notion token": r"ntn_[A-Za-z0-9]{36,}|secret_[A-Za-z0-9]{40,}",
    "an Anthropic key": r"sk-ant-[\w-]{24,}",
    "an OpenAI key": r"sk-(?:(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{32,})",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "an AWS access key": r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",
    "a Google API key": r"AIza[\w-]{35,}",
    "a Slack token": r"xox[abeprs]-\d[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{20,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a PyPI token": r"pypi-AgE[\w-]{40,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "a signed web token": r"eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,}",
    "a private key": r"-----BEGIN (?:[A-Z0-9]+ )?PRIVATE KEY(?: BLOCK)?-----(?:\s*[\w+/=]{16,})*",
}
_SECRET = re.compile(
    "(?<![A-Za-z0-9])(?:" + "|".join(f"({pattern})" for pattern in _KINDS.values()) + ")", re.ASCII
)
_PLACEHOLDER = re.compile(r"[xX]{12}|[_-](?:your|YOUR)[_-]")


def find_secrets(text: str) -> Iterator[tuple[str, int]]:
    """The kind of each secret and its line number."""
    for number, line in enumerate(text.split("\n"), 1):
        for found in _SECRET.finditer(line):
            if found.lastindex and not _PLACEHOLDER.search(found[0]):
                yield list(_KINDS)[found.lastindex - 1], number


def redacted(text: str) -> str:
    return _SECRET.sub("[secret]", text)
