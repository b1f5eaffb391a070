"""The real nginx on loopback, with the block that the manual prints."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

from tests.support.site import ROOT, eventually

_AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {server}
}}
"""


def documented_block():
    return re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(encoding="utf-8"), re.DOTALL)[1]


@contextmanager
def nginx(block, *, port, site, folder):
    """Only the ports and the certificate differ from `block`. Yields the TLS context that trusts that certificate."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin:/usr/local/sbin")
    assert program, "nginx is not installed: `make test` installs it"
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1"
    subprocess.run([*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
    ours = {"listen 443": f"listen 127.0.0.1:{port}", "http://127.0.0.1:8000": site.url, "/etc/ssl/harbor": str(folder)}
    for printed, used in ours.items():
        assert printed in block
        block = block.replace(printed, used)
    (folder / "nginx.conf").write_text(_AROUND.format(server=block))

    def is_listening():
        assert process.poll() is None, "nginx did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            eventually(is_listening)
            yield ssl.create_default_context(cafile=folder / "cert.pem")
        finally:
            process.kill()
