"""The way to Notion: its address, any proxy, and the certificates to trust."""

import os
import ssl
import urllib.request

import httpx
import truststore

from napsac.errors import Remedy, SetupError

DEFAULT_BASE_URL = "https://api.notion.com"


class Route:
    """Over the network, as the environment directs, unless a transport is given."""

    def __init__(self, base_url: str | None, transport: httpx.BaseTransport | None) -> None:
        self.base_url = _usable_base_url(base_url or DEFAULT_BASE_URL)
        self.is_overridden = self.base_url != DEFAULT_BASE_URL
        # Without any password that the address holds.
        self.host = httpx.URL(self.base_url).netloc.decode()
        # Proxies are named by their settings, since their addresses may hold passwords too.
        proxied = set() if transport else {"http", "https", "all"} & {*urllib.request.getproxies()}
        self.proxy_settings = ", ".join(f"{scheme.upper()}_PROXY" for scheme in sorted(proxied))
        try:
            trust = True if transport else _trusted_certificates()
            self.client = httpx.Client(transport=transport, verify=trust, trust_env=bool(proxied))
        except (ValueError, httpx.InvalidURL):
            forms = Remedy(
                f"Give {self.proxy_settings} as http://host:port, https://host:port or "
                "socks5://host:port. In NO_PROXY, write IPv6 addresses without brackets or ranges."
            )
            raise SetupError("The proxy settings cannot be used.", forms) from None

    @property
    def detours(self) -> list[Remedy]:
        """The settings in force that may be why a request failed."""
        notes = []
        if self.is_overridden:
            notes += [f"NOTION_BASE_URL sends requests to {self.host}, so unset it to use Notion."]
        if self.proxy_settings:
            notes += [f"A proxy is set by {self.proxy_settings}."]
        return [Remedy(note) for note in notes]


def _usable_base_url(address: str) -> str:
    address = address.strip().rstrip("/").removesuffix("/v1")
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise SetupError(
            "The address given for Notion is not an http or https address.",
            Remedy("Correct NOTION_BASE_URL, or unset it to use Notion."),
        )
    return address


def _trusted_certificates() -> ssl.SSLContext:
    """The system's, where a company adds its own."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # The stores of macOS and Windows do not read this setting themselves.
    if file := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(file)
        except OSError:
            unset = Remedy("Correct or unset SSL_CERT_FILE.")
            raise SetupError(f"No certificates can be read from {file}.", unset) from None
    return context
