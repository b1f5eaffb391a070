"""A real OpenID Connect provider on loopback: oidc-provider-mock, with the console registered as its client."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support.site import eventually, free_port

GROUPS = {
    "HARBOR_OIDC_OWNER_GROUPS": "Claims leads",
    "HARBOR_OIDC_OPERATOR_GROUPS": "desk, night desk",
    "HARBOR_OIDC_AUDITOR_GROUPS": "audit",
}


class Provider:
    def __init__(self, url, console):
        self.url = url
        registered = {"redirect_uris": [f"{console}/sign-in/provider/back/"]}
        client = httpx.post(f"{url}/oauth2/clients", json=registered).raise_for_status().json()
        self.environment = GROUPS | {
            "HARBOR_OIDC_ISSUER": url,
            "HARBOR_OIDC_CLIENT_ID": client["client_id"],
            "HARBOR_OIDC_CLIENT_SECRET": client["client_secret"],
        }

    def knows(self, subject, **claims):
        httpx.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()


@contextmanager
def oidc_provider(*, console):
    """It is at `localhost`, which to a browser is another site than the console's 127.0.0.1."""
    program, port = Path(sys.prefix, "provider/bin/oidc-provider-mock"), free_port()
    assert program.exists(), "The OpenID provider is not installed: `make test` installs it"
    command = [program, "--port", str(port), "--require-registration", "true", "--require-nonce", "true"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: httpx.get(f"http://localhost:{port}/jwks").is_success)
            yield Provider(f"http://localhost:{port}", console)
        finally:
            process.kill()
