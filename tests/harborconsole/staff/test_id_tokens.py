"""What a real provider cannot be made to send."""

import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.test import Client
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from harborconsole.core.provider_settings import provider_from
from tests.support.people import is_signed_in
from tests.support.provider import GROUPS
from tests.support.servers import http_server

KEY, ANOTHER_KEY = (RSAKey.generate_key(2048, {"kid": "1"}) for _ in range(2))
OLGA = {"sub": "s-1", "preferred_username": "olga", "groups": ["desk"]}


@pytest.fixture
def gets_in(db, settings):
    def gets_in(*, key=KEY, userinfo=OLGA, **changed):
        answers, client = {"/keys": KeySet([KEY]).as_dict(private=False), "/userinfo": userinfo}, Client()
        with http_server(lambda request: (200, answers[request.path])) as server:
            ours = {"HARBOR_OIDC_CLIENT_ID": "harbor", "HARBOR_OIDC_CLIENT_SECRET": "secret"}
            settings.OIDC_PROVIDER = provider_from(GROUPS | ours | {"HARBOR_OIDC_ISSUER": server.url})
            answers["/.well-known/openid-configuration"] = {
                "issuer": server.url,
                "jwks_uri": f"{server.url}/keys",
                **{f"{name}_endpoint": f"{server.url}/{name}" for name in ("authorization", "token", "userinfo")},
            }
            asked = dict(parse_qsl(urlsplit(client.get("/sign-in/provider/")["Location"]).query))
            now = int(time.time())
            claims = OLGA | {"iss": server.url, "aud": "harbor", "iat": now, "exp": now + 600, "nonce": asked["nonce"]}
            claims = {name: value for name, value in (claims | changed).items() if value is not None}
            signed = {"id_token": jwt.encode({"alg": "RS256", "kid": "1"}, claims, key)} if key else {"userinfo": OLGA}
            answers["/token"] = {"access_token": "a", "token_type": "Bearer", **signed}
            response = client.get("/sign-in/provider/back/", {"code": "c", "state": asked["state"]})
        (redeemed,) = (dict(parse_qsl(one.body.decode())) for one in server.requests if one.path == "/token")
        assert create_s256_code_challenge(redeemed["code_verifier"]) == asked["code_challenge"]
        assert response.status_code in (302, 403)
        return is_signed_in(client)

    return gets_in


@pytest.mark.parametrize(
    "fault",
    [
        {"key": ANOTHER_KEY},
        {"key": None},
        {"iss": "https://other.example.com"},
        {"aud": "another-client"},
        {"exp": 1},
        {"nonce": "from-another-sign-in"},
        {"nonce": None},
        {"sub": None},
        {"groups": None, "userinfo": OLGA | {"sub": "someone-else"}},
    ],
    ids=lambda fault: "-".join(fault),
)
def test_a_faulty_token_lets_nobody_in(gets_in, fault):
    assert (gets_in(**fault), gets_in()) == (False, True)


def test_what_the_token_leaves_out_is_asked_for(gets_in):
    assert gets_in(groups=None, preferred_username=None)
