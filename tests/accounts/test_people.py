import pytest
from sqlalchemy import select

from slidesage_backend.accounts.tables import Invitation
from slidesage_backend.audit.tables import AuditEntry
from tests.support.accounts import PASSWORD, URL, Department
from tests.support.server import slidesage
from tests.system.conftest import size  # noqa: F401

OTHER = "quite another password"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_first_administrator_comes_from_the_command_and_has_the_laptops_data(tmp_path, monkeypatch):
    laptop = Department(tmp_path, public_url=None)
    token, owner = laptop.app.state.gate.token, laptop.browser(url="http://localhost")
    owner.call("POST", "/session", token=token)
    owner.call("POST", "/cohorts", name="From the laptop")
    made = owner.call("POST", "/account/tokens", name="Script")["token"]
    owner.call("POST", "/invitations", 409, email="new@example.org")
    assert "laptop" in slidesage("invite", "a@example.org", "--admin", "--data-dir", tmp_path, check=False).stderr

    monkeypatch.setenv("SLIDESAGE_PUBLIC_URL", URL)
    server = Department(tmp_path)
    browser = server.browser(url="http://localhost")
    browser.cookies = owner.cookies
    assert browser.me is None
    browser.call("POST", "/session", 401, token=token)
    assert browser.call("GET", "/sign-in")["awaits_administrator"]
    assert "--admin" in slidesage("invite", "a@example.org", "--data-dir", tmp_path, check=False).stderr

    slidesage("invite", "mistyped@example.org", "--admin", "--data-dir", tmp_path)
    link = slidesage("invite", " Head@Example.org", "--admin", "--data-dir", tmp_path).stdout.strip()
    assert link.startswith(f"{URL}/join#")
    (head := server.browser()).accept(link)
    assert (head.me["email"], head.me["is_admin"]) == ("head@example.org", True)
    assert [cohort["name"] for cohort in head.call("GET", "/cohorts")] == ["From the laptop"]
    assert server.join("second@example.org", admin=True).call("GET", "/cohorts") == []
    assert browser.me is None
    for earlier in (token, made):
        browser.call("GET", "/cohorts", 401, bearer(earlier))


def test_an_invitation_works_once_unless_it_is_replaced_withdrawn_or_old(department, admin):
    def invite(email="new@example.org", status=None):
        return admin.call("POST", "/invitations", status, email=email)

    newcomer, replaced, withdrawn = department.browser(), invite(), invite()
    admin.call("DELETE", f"/invitations/{withdrawn['id']}")
    old = invite("late@example.org")
    department.age(Invitation, "expires_at", days=7)
    for spent in (replaced, withdrawn, old):
        newcomer.accept(spent["link"], 410)

    link = invite()["link"]
    for weak in ("too short", "abababababababab", "new@example.org"):
        newcomer.accept(link, 422, weak)
    newcomer.accept(link, password="caf\u00e9 au lait for two")
    assert (newcomer.me["email"], newcomer.me["is_admin"]) == ("new@example.org", False)
    department.browser().accept(link, 410)
    department.browser().sign_in("NEW@example.org ", "cafe\u0301 au lait for two")
    invite("New@example.org", 409)
    for malformed in ("new", "a@example.org, b@example.org", "\u212aim@example.org"):
        invite(malformed, 422)
    newcomer.call("POST", "/invitations", 403, email="friend@example.org")
    newcomer.call("PATCH", f"/people/{newcomer.me['id']}", 403, is_admin=True)


def test_a_change_of_password_ends_other_sessions_and_a_reset_also_ends_tokens(department, admin, member):
    token = bearer(member.call("POST", "/account/tokens", name="Script")["token"])
    (elsewhere := department.browser()).sign_in("member@example.org")
    member.call("PUT", "/account/password", 403, current="not the password", new=OTHER)
    member.call("PUT", "/account/password", current=PASSWORD, new=OTHER)
    assert elsewhere.me is None
    elsewhere.sign_in("member@example.org", PASSWORD, 401)
    elsewhere.call("GET", "/cohorts", 200, token)

    person = member.me["id"]
    link = admin.call("POST", f"/people/{person}/reset-link")["link"]
    department.browser().sign_in("member@example.org", OTHER)
    elsewhere.accept(link)
    assert (elsewhere.me["id"], member.me) == (person, None)
    member.call("GET", "/cohorts", 401, token)
    member.sign_in("member@example.org", OTHER, 401)
    member.sign_in("member@example.org", PASSWORD)


def test_disabling_ends_sessions_tokens_and_links_for_good(department, admin):
    deputy = department.join("deputy@example.org", admin=True)
    person, token = deputy.me["id"], bearer(deputy.call("POST", "/account/tokens", name="Script")["token"])
    links = [
        deputy.call("POST", "/invitations", email="alias@example.org", is_admin=True)["link"],
        admin.call("POST", f"/people/{person}/reset-link")["link"],
    ]
    for disabled in (True, False):
        admin.call("PATCH", f"/people/{person}", disabled=disabled)
        assert deputy.me is None
        deputy.call("GET", "/cohorts", 401, token)
        for link in links:
            deputy.accept(link, 410)
        deputy.sign_in("deputy@example.org", status=401 if disabled else 204)


@pytest.mark.parametrize("change", [{"is_admin": False}, {"disabled": True}])
def test_the_last_administrator_stays(admin, member, change):
    me, other = (f"/people/{person.me['id']}" for person in (admin, member))
    admin.call("PATCH", other, is_admin=True, disabled=True)
    admin.call("PATCH", me, 409, **change)
    admin.call("PATCH", other, disabled=False)
    admin.call("PATCH", me, **change)
    assert not (admin.me or {}).get("is_admin")


def test_an_administrators_token_can_shut_people_out_but_lets_nobody_in(admin, member):
    token, person = bearer(admin.call("POST", "/account/tokens", name="Metrics")["token"]), f"/people/{member.me['id']}"
    admin.call("POST", "/invitations", 403, token, email="alias@example.org")
    admin.call("POST", f"{person}/reset-link", 403, token)
    admin.call("PATCH", person, 403, token, is_admin=True)
    admin.call("PATCH", person, 200, token, disabled=True)
    admin.call("PATCH", person, 403, token, disabled=False)


def test_links_are_logged_with_the_address_of_whoever_made_or_used_them(department, admin, member):
    department.browser("192.0.2.7").accept(admin.call("POST", f"/people/{member.me['id']}/reset-link")["link"])
    with department.site.reading() as db:
        addresses = dict(db.execute(select(AuditEntry.what, AuditEntry.address)).all())
    assert (addresses["make a reset link"], addresses["use a reset link"]) == ("192.0.2.1", "192.0.2.7")


def test_an_administrator_does_not_see_others_cohorts(admin, member):
    cohort = member.call("POST", "/cohorts", name="Private")["id"]
    assert admin.call("GET", "/cohorts") == []
    admin.call("GET", f"/cohorts/{cohort}", 404)


def test_the_log_has_what_happened_and_the_database_has_no_secret(size, tmp_path):  # noqa: F811
    department = Department(tmp_path, **size)
    admin, browser = department.join("admin@example.org", admin=True), department.browser("192.0.2.9")
    link = admin.call("POST", "/invitations", email="new@example.org")["link"]
    browser.sign_in("typed.in.error@example.org", OTHER, 401)
    browser.sign_in("admin@example.org", OTHER, 401)
    browser.sign_in("admin@example.org")
    token = browser.call("POST", "/account/tokens", name="Script")["token"]
    secrets = [PASSWORD, OTHER, "typed.in.error", token, link.partition("=")[2], *browser.cookies.values()]
    assert [person["email"] for person in admin.call("GET", "/people")] == ["admin@example.org"]

    with department.site.reading() as db:
        log = [(one.action, one.name, one.address) for one in db.scalars(select(AuditEntry).order_by("created_at"))]
        stored = str([db.execute(table.select()).all() for table in AuditEntry.metadata.tables.values()])
    assert log[-5:] == [
        ("changed", "new@example.org", "192.0.2.1"),
        ("refused", None, "192.0.2.9"),
        ("refused", "admin@example.org", "192.0.2.9"),
        ("signed_in", None, "192.0.2.9"),
        ("changed", "Script", "192.0.2.9"),
    ]
    assert "$argon2id$" in stored
    assert [secret for secret in secrets if secret in stored] == []
