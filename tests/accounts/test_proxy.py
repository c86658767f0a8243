import pytest

from slidesage.errors import SlideSageError
from slidesage_cli.opening import read_settings
from tests.support.accounts import PASSWORD, URL, Department

ADMIN = "admin@example.org"


def test_only_a_trusted_proxy_may_name_the_client_and_the_scheme(tmp_path):
    department = Department(
        tmp_path, public_url=None, allowed_hosts="Slides.example.org", trusted_proxies="10.1.0.0/16"
    )
    department.join(ADMIN, admin=True)

    def sign_in(peer, chain, password=PASSWORD):
        return department.browser(peer, "http://slides.example.org").post(
            "/api/v1/session/password",
            json={"email": ADMIN, "password": password},
            headers={"X-Forwarded-For": chain, "X-Forwarded-Proto": "https"},
        )

    assert "Secure" in sign_in("10.1.0.5", "192.0.2.1").headers["set-cookie"]
    assert "Secure" not in sign_in("10.2.0.5", "192.0.2.1").headers["set-cookie"]
    for peer, appended in (("10.1.0.5", ", 192.0.2.1"), ("10.2.0.5", "")):
        tries = [sign_in(peer, f"198.51.100.{claimed}{appended}", "wrong").status_code for claimed in range(6)]
        assert tries == [401] * 5 + [429]
    assert sign_in("10.1.0.5", "192.0.2.2").status_code == 204


@pytest.mark.parametrize("seen_as", ["http://slides.example.org", "http://127.0.0.1:8642"])
def test_behind_tls_the_public_url_decides_whether_or_not_the_host_is_passed_on(tmp_path, seen_as):
    department = Department(tmp_path, public_url="https://Slides.example.org:443/")
    admin, proxy = department.join(ADMIN, admin=True), department.browser(url=seen_as)
    signed_in = proxy.post("/api/v1/session/password", json={"email": ADMIN, "password": PASSWORD})
    for cookie in signed_in.headers.get_list("set-cookie"):
        assert {"secure", "httponly", "samesite=strict"} <= set(cookie.lower().split("; "))
    assert signed_in.headers["Strict-Transport-Security"].startswith("max-age=")

    def invite(status, **headers):
        return proxy.call("POST", "/invitations", status, session | headers, email="new@example.org")

    session = {"Cookie": "; ".join(f"{name}={value}" for name, value in admin.cookies.items())}
    assert invite(201, Origin=URL)["link"].startswith(f"{URL}/join#")
    for origin in ("http://slides.example.org", f"{URL}:8443", "https://wiki.example.org", "null"):
        invite(403, Origin=origin)
    invite(400, Host="other.example.org")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"public_url": "slides.example.org"}, "PUBLIC_URL"),
        ({"public_url": "https://example.org/slides"}, "PUBLIC_URL"),
        ({"trusted_proxies": "*"}, "TRUSTED_PROXIES"),
        ({"oidc_issuer": "http://id.example.org", "oidc_client_id": "a"}, "OIDC_ISSUER"),
        ({"oidc_issuer": "https://id.example.org"}, "OIDC_CLIENT_ID"),
    ],
)
def test_a_wrong_setting_is_named(settings, named):
    with pytest.raises(SlideSageError, match=f"^SLIDESAGE_{named} is not valid"):
        read_settings(**settings)
