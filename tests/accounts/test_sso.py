import pytest

from slidesage_backend.operations.logs import JsonLines
from tests.support.accounts import Department
from tests.support.provider import new_key, providing

PAGE = "/models?view=trained"
ADMIN = {"sub": "a1", "email": "admin@example.org", "email_verified": True}


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    with providing() as provider:
        yield provider


@pytest.fixture
def department(tmp_path, provider):
    return Department(tmp_path, **provider.settings)


def begin(browser, page=PAGE):
    return browser.get("/api/v1/sso/start", params={"page": page}).headers["Location"]


def finish(browser, callback):
    """Who is then signed in, or else why nobody is."""
    problem = browser.get(callback).headers["Location"].partition("#sso=")[2]
    assert bool(problem) != bool(browser.me)
    return problem or browser.me


def enter(department, provider, sub, email, **claims):
    provider.id_token, browser = {"sub": sub, "email": email, **claims}, department.browser()
    return finish(browser, provider.authorize(begin(browser)))


def test_only_invited_and_verified_addresses_enter(department, provider, admin):
    def newcomer(**claims):
        return enter(department, provider, "n1", "New@example.org", name="New\nPerson", **claims)

    assert newcomer(email_verified=True) == "uninvited"
    link = admin.call("POST", "/invitations", email="new@example.org")["link"]
    assert newcomer() == newcomer(email_verified=False) == newcomer(email_verified="false") == "unverified"
    me = newcomer(email_verified=True)
    assert (me["email"], me["name"], me["is_admin"]) == ("new@example.org", "New Person", False)
    department.browser().accept(link, 410)
    department.browser().sign_in("new@example.org", "", 401)
    admin.call("PATCH", f"/people/{me['id']}", disabled=True)
    assert newcomer(email_verified=True) == "disabled"


def test_an_account_follows_the_subject_and_not_the_address(department, provider, admin, member):
    def entered(subject, email="member@example.org"):
        return enter(department, provider, subject, email, email_verified=True)

    me = member.me
    assert entered("m1") == entered("m1", "admin@example.org") == me
    assert entered("successor") == "other-identity"
    admin.call("POST", f"/people/{me['id']}/reset-link")
    assert entered("successor")["id"] == me["id"]
    assert entered("m1") == "other-identity"


def test_named_domains_need_no_invitation_once_there_is_an_administrator(tmp_path, provider):
    department = Department(tmp_path, oidc_domains="Example.org", oidc_trust_addresses=True, **provider.settings)
    assert enter(department, provider, "d1", "early@example.org") == "uninvited"
    department.link("head@example.org", admin=True)
    assert enter(department, provider, "d2", "head@example.org")["is_admin"]
    assert enter(department, provider, "d1", "early@example.org")["is_admin"] is False
    assert enter(department, provider, "d3", "a@example.org", email_verified=False) == "unverified"
    for email in ("a@sub.example.org", "a@anexample.org"):
        assert enter(department, provider, "d4", email) == "uninvited"


def test_the_answer_counts_once_and_only_in_the_browser_that_asked(department, provider, admin):
    provider.id_token, browser, other = ADMIN, department.browser(), department.browser()
    callback = provider.authorize(begin(browser))
    assert finish(other, callback) == "expired"
    begin(other)
    assert finish(other, callback) == "expired"
    assert finish(other, "/api/v1/sso/callback?error=access_denied") == "denied"

    stray_code = provider.authorize(begin(department.browser())).partition("&")[0]
    own_state = provider.authorize(begin(other)).partition("&")[2]
    assert finish(other, f"{stray_code}&{own_state}") == "failed"

    assert finish(browser, callback) == admin.me
    browser.call("DELETE", "/session")
    assert finish(browser, callback) == "expired"


def test_an_id_token_must_hold_in_every_part(department, provider, admin):
    faults = [{"nonce": "another"}, {"aud": "another", "azp": "slidesage"}, {"iss": "https://id.example"}, {"exp": 1}]
    for fault in faults:
        assert enter(department, provider, **ADMIN, **fault) == "failed"
    assert enter(department, provider, **ADMIN) == admin.me
    provider.signing_key = new_key()
    assert enter(department, provider, **ADMIN) == "failed"


def test_userinfo_can_vouch_for_the_same_address_only(department, provider, admin):
    provider.userinfo = {"email": "other@example.org", "email_verified": True}
    assert enter(department, provider, "a1", "admin@example.org") == "unverified"
    provider.userinfo, provider.id_token, browser = ADMIN, {"sub": "a1"}, department.browser()
    assert finish(browser, provider.authorize(begin(browser))) == admin.me


def test_the_way_back_is_to_the_page_that_was_open_and_stays_on_this_server(department, provider, admin):
    provider.id_token = ADMIN
    for page in (PAGE, "//other.example", "/\\other.example", "/\t/other.example", "https://other.example"):
        back = admin.get(provider.authorize(begin(admin, page))).headers["Location"]
        assert back == (PAGE if page == PAGE else "/")


def test_a_provider_that_fails_is_named_in_the_log(tmp_path, provider, caplog):
    wrong = f"{provider.settings['oidc_issuer']}/no-such-realm"
    assert begin(Department(tmp_path, **provider.settings | {"oidc_issuer": wrong}).browser(), "/") == "/#sso=failed"
    assert wrong in "".join(map(JsonLines().format, caplog.records))
