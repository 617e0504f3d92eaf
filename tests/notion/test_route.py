"""Proxies, certificates and other addresses, with real sockets on this machine."""

import os
import select
import socket
import socketserver
import ssl
import threading
from http.server import BaseHTTPRequestHandler

import pytest
import trustme

from napsac.cli import run
from napsac.errors import NotionError, SetupError
from napsac.notion.connection import Connection
from napsac.notion.route import Route

BODY = b'{"object": "user"}'


class FakeNotion(BaseHTTPRequestHandler):
    """It also serves as an HTTP proxy, which is asked for a whole URL."""

    def do_GET(self):
        self.server.seen.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


class Socks5(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(64)
        client.sendall(b"\x05\x00")
        port = int.from_bytes(client.recv(64)[-2:])
        self.server.seen.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            while True:
                [source, *_], _, _ = select.select([client, target], [], [])
                if not (data := source.recv(65536)):
                    return
                (target if source is client else client).sendall(data)


class NotSocks(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.recv(64)
        self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    servers = []

    def start(handler, authority=None):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler)
        server.daemon_threads, server.seen = True, []
        server.host = f"127.0.0.1:{server.server_address[1]}"
        if authority:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def ask(base_url, waits=None):
    connection = Connection("token", base_url, None, ([] if waits is None else waits).append)
    try:
        return connection.read("users/me")["object"]
    finally:
        connection.close()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy_is_used(serve, monkeypatch, scheme):
    notion, proxy = serve(FakeNotion), serve(Socks5)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.host}")
    assert ask(f"http://{notion.host}") == "user"
    assert proxy.seen == [notion.server_address[1]]


@pytest.mark.slow
def test_a_proxy_is_used_except_for_the_hosts_in_no_proxy(serve, monkeypatch):
    notion, proxy = serve(FakeNotion), serve(FakeNotion)
    monkeypatch.setenv("HTTP_PROXY", proxy.host)
    monkeypatch.setenv("NO_PROXY", "::1, 10.0.0.0/8,<local>")
    assert ask(f"http://{notion.host}") == "user"
    monkeypatch.setenv("NO_PROXY", "::1,127.0.0.1")
    assert ask(f"http://{notion.host}") == "user"
    assert (len(notion.seen), proxy.seen) == (1, [f"http://{notion.host}/v1/users/me"])


@pytest.mark.parametrize("no_proxy", ["[::1]", "fd00::/8"])
def test_exceptions_that_httpx_cannot_read_matter_only_with_a_proxy(serve, monkeypatch, no_proxy):
    address = f"http://{serve(FakeNotion).host}"
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert ask(address) == "user"
    monkeypatch.setenv("HTTP_PROXY", address)
    with pytest.raises(SetupError, match="In NO_PROXY, write IPv6 addresses without"):
        ask(address)


@pytest.mark.slow
@pytest.mark.parametrize(
    "proxy", ["socks4://me:hunter2@127.0.0.1:9", "socks://127.0.0.1:9", "http://127.0.0.1:x"]
)
def test_an_unusable_proxy_gets_one_line(monkeypatch, capsys, proxy):
    monkeypatch.setenv("NOTION_TOKEN", "token")
    monkeypatch.setenv("ALL_PROXY", proxy)
    assert run(["list", "--root", "a" * 32]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "Give ALL_PROXY as http://host:port" in line and "hunter2" not in line


@pytest.mark.parametrize(
    ("scheme", "handler", "reason"), [("http", FakeNotion, "407"), ("socks5", NotSocks, "reply")]
)
def test_a_proxy_that_refuses_is_named(serve, monkeypatch, scheme, handler, reason):
    notion, proxy = serve(FakeNotion), serve(handler)
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://me:hunter2@{proxy.host}")
    with pytest.raises(NotionError, match=f"proxy would not.*{reason}.*HTTPS_PROXY") as raised:
        ask(f"https://{notion.host}")
    assert "hunter2" not in str(raised.value) and "_PROXY" not in raised.value.cause


def test_an_overriding_address_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(NotionError, match=f"NOTION_BASE_URL sends requests to {host},") as got:
            ask(f"http://me:hunter2@{host}")
    assert "NOTION_BASE_URL" not in got.value.cause
    assert Route(None, None).detours == Route("https://api.notion.com/v1", None).detours == []


def test_a_certificate_failure_is_named_at_once_and_its_remedy_works(serve, monkeypatch, tmp_path):
    authority, waits = trustme.CA(), []
    address = f"https://{serve(FakeNotion, authority).host}"
    with pytest.raises(NotionError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        ask(address, waits)
    assert waits == []
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))
    assert ask(address) == "user"


def test_a_missing_certificate_file_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(SetupError, match=r"gone\.pem.*SSL_CERT_FILE"):
        Route(None, None)


def test_with_no_token_the_personal_one_comes_first(capsys):
    assert run(["list"]) == 1
    message = capsys.readouterr().err
    assert message.index("https://www.notion.so/developers/tokens") < message.index("integration")
