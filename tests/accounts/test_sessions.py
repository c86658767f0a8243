from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event

from slidesage_backend.accounts.tables import Attempt, Credential
from tests.support.accounts import Department

ADMIN, WRONG = "admin@example.org", "not the password"


def pass_time(department, **span):
    department.age(Credential, "created_at", "last_used_at", "expires_at", **span)


def test_a_session_ends_when_idle_when_old_and_on_signing_out(department, admin):
    pass_time(department, hours=8, minutes=1)
    assert admin.me is None

    admin.sign_in(ADMIN)
    for hours in range(7, 7 * 24 + 1, 7):
        pass_time(department, hours=7)
        assert bool(admin.me) == (hours < 7 * 24)

    admin.sign_in(ADMIN)
    (copy := department.browser()).cookies = admin.cookies
    assert copy.me
    admin.call("DELETE", "/session")
    assert copy.me is None


def test_a_token_is_shown_once_notes_its_use_expires_and_is_revoked(department, admin, member):
    def use(token, status=200):
        department.browser().call("GET", "/cohorts", status, {"Authorization": f"Bearer {token['token']}"})

    lasting, brief = (member.call("POST", "/account/tokens", name="Script", days=days) for days in (None, 1))
    use(brief)
    listed = member.call("GET", "/account/tokens")
    assert [(bool(one["last_used_at"]), "token" in one) for one in listed] == [(False, False), (True, False)]
    member.call("POST", "/account/tokens", 403, {"Authorization": f"Bearer {brief['token']}"}, name="Another")
    for cookie in member.cookies.values():
        use({"token": cookie}, 401)
    assert admin.call("GET", "/account/tokens") == []
    admin.call("DELETE", f"/account/tokens/{lasting['id']}", 404)

    pass_time(department, days=2)
    use(brief, 401)
    use(lasting)
    member.sign_in("member@example.org")
    member.call("DELETE", f"/account/tokens/{lasting['id']}")
    use(lasting, 401)


def test_being_signed_in_costs_at_most_one_read_and_a_write_a_minute(department, admin):
    pass_time(department, minutes=2)
    asked = []
    event.listen(department.site.database.engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    for _ in range(5):
        assert admin.me
    verbs = [query.split()[0] for query in asked if "credential" in query]
    assert verbs.count("UPDATE") == 1
    assert verbs.count("SELECT") <= 5


def test_guessing_is_limited_also_at_once_and_over_a_restart(department, admin):
    def guess(email):
        return department.browser().post("/api/v1/session/password", json={"email": email, "password": WRONG})

    for email in (ADMIN, "nobody@example.org"):
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(guess, [email] * 8))
        assert sorted(answer.status_code for answer in answers) == [401] * 5 + [429] * 3
    assert 800 < int(guess(ADMIN).headers["Retry-After"]) <= 900

    restarted = Department(department.site.root)
    restarted.browser().sign_in(ADMIN, status=429)
    restarted.browser("192.0.2.2").sign_in(ADMIN)
    restarted.age(Attempt, "created_at", minutes=15)
    for _ in range(6):
        restarted.browser().sign_in(ADMIN)


def test_guesses_from_many_machines_do_not_lock_out_the_owners_browser(department, admin, member):
    admin.call("DELETE", "/session")
    for machine in range(25):
        department.browser(f"198.51.100.{machine}").sign_in(ADMIN, WRONG, 401)
    department.browser("198.51.100.200").sign_in(ADMIN, status=429)
    member.sign_in(ADMIN, status=429)
    admin.sign_in(ADMIN)
    for status in [401] * 5 + [429]:
        admin.sign_in(ADMIN, WRONG, status)


def test_one_machine_cannot_try_every_account(department, admin):
    for number in range(51):
        department.browser(f"2001:db8::{number}").sign_in(f"{number}@example.org", WRONG, 401 if number < 50 else 429)
    department.browser("2001:db8:1::1").sign_in(ADMIN)
