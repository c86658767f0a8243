import time

from playwright.sync_api import expect

from slidesage_backend.accounts.credentials import revoke
from slidesage_backend.accounts.tables import Credential
from tests.browser.accessibility import check_accessibility
from tests.browser.gestures import button
from tests.support.provider import providing

PASSWORD, CHANGED = "four unrelated words here", "some other words now"


def test_from_an_invitation_to_being_disabled(start_server, open_page, complaints):
    with providing() as provider:
        server = start_server("--no-workers", oidc_name="Hospital login", **provider.settings)
        assert "slidesage invite EMAIL --admin" in server.log.read_text()
        assert "#token" not in server.log.read_text()
        page = open_page(server)

        server.api.sign_in(page)
        page.goto(server.url)
        join(page, invite(page))
        expect(page.get_by_role("heading", name="Your account")).to_be_visible()
        use_a_token(page, server)
        change_the_password(page)
        come_back_after_expiry(page, server)
        sign_on(page, server, provider)
        disable_the_member(page)
    assert all("status of 40" in complaint or complaint.startswith(provider.url) for complaint in complaints), (
        complaints
    )
    complaints.clear()


def go_to(page, entry):
    button(page, "User menu").click()
    page.get_by_role("menuitem", name=entry).click()


def shown_once(page, label):
    secret = page.get_by_role("textbox", name=label, exact=True).input_value()
    check_accessibility(page)
    button(page, "Done").click()
    return secret


def type_new_password(page, password):
    page.get_by_label("New password", exact=True).fill(password)
    page.get_by_label("The same again").fill(password)


def invite(page):
    go_to(page, "People")
    button(page, "Invite someone").click()
    page.get_by_label("Email address").fill("member@example.org")
    button(page, "Make the link").click()
    link = shown_once(page, "Link")
    expect(page.get_by_role("region", name="Unused links")).to_contain_text("member@example.org")
    check_accessibility(page)
    go_to(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    return link


def join(page, link):
    page.goto(link)
    page.get_by_label("Your name").fill("<b>Member")
    type_new_password(page, PASSWORD)
    check_accessibility(page)
    button(page, "Join").click()
    button(page, "User menu").click()
    expect(page.get_by_role("menu")).to_contain_text("<b>Member")
    expect(page.get_by_role("menuitem", name="People")).to_have_count(0)
    page.get_by_role("menuitem", name="Your account").click()


def use_a_token(page, server):
    button(page, "New token").click()
    page.get_by_label("Name").fill("Nightly import")
    button(page, "Make the token").click()
    bearer = {"Authorization": f"Bearer {shown_once(page, 'Token')}"}
    assert server.api.request("GET", "/session", headers=bearer).json()["email"] == "member@example.org"
    button(page, "Revoke Nightly import").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("No tokens")).to_be_visible()
    server.api.request("GET", "/session", 401, bearer)


def change_the_password(page):
    button(page, "Change password").click()
    page.get_by_label("Current password").fill(PASSWORD)
    type_new_password(page, CHANGED)
    button(page, "Save").click()
    expect(page.get_by_text("Your password is changed.")).to_be_visible()


def end_sessions(server):
    with server.site.writing() as db:
        revoke(db, Credential.kind == "session")
    time.sleep(1)  # For so long the server may go by what it read before another process wrote.


def come_back_after_expiry(page, server):
    end_sessions(server)
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_text("Your session has ended.")).to_be_visible()
    page.get_by_label("Email address").fill("member@example.org")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("The address or the password is wrong")).to_be_visible()
    check_accessibility(page)
    page.get_by_label("Password", exact=True).fill(CHANGED)
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Encoders", exact=True)).to_be_visible()


def sign_on(page, server, provider):
    def sign_on_as(email):
        provider.id_token = {"sub": email, "email": email, "email_verified": True}
        page.get_by_role("link", name="Continue with Hospital login").click()
        page.get_by_role("link", name="Allow").click()

    end_sessions(server)
    page.goto(wanted := f"{server.url}/people?search=member")
    sign_on_as("stranger@example.org")
    expect(page.get_by_text("Ask an administrator for an invitation.")).to_be_visible()
    sign_on_as("admin@example.org")
    expect(page.get_by_role("region", name="Accounts").get_by_role("row")).to_have_count(2)
    assert page.url == wanted


def disable_the_member(page):
    button(page, "More for member@example.org").click()
    page.get_by_role("menuitem", name="Disable").click()
    page.get_by_role("dialog").get_by_role("button", name="Disable").click()
    expect(page.get_by_role("row", name="<b>Member")).to_contain_text("Disabled")
