import pytest

from harborconsole.staff.addresses import client_address


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "2001:db8::7", "2001:db8::7"),
        ("127.0.0.1", "198.51.100.1, 192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "198.51.100.1, 192.0.2.7, 10.0.0.3", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.7, nonsense", "127.0.0.1"),
        ("192.0.2.7", "198.51.100.1", "192.0.2.7"),
        ("", "192.0.2.7", "192.0.2.7"),
        ("nonsense", "192.0.2.7", None),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_our_proxy(rf, settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = ["127.0.0.1", "/run/harbor.sock", "10.0.0.0/8"]

    assert client_address(rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})) == client
