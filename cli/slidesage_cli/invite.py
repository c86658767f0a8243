"""`slidesage invite`."""

import sys
from typing import Annotated

from typer import Argument, Option

from slidesage.errors import SlideSageError
from slidesage_cli.options import DataDir


def invite(
    email: Annotated[str, Argument(help="For someone who has an account, the link resets the password.")],
    admin: Annotated[bool, Option("--admin", help="Make them an administrator.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Print a link that lets a person into a server with accounts."""
    from slidesage_backend.accounts import invitations
    from slidesage_backend.accounts.service import as_email
    from slidesage_cli.opening import open_site

    email, site = as_email(email), open_site(data_dir=data_dir)
    if not site.settings.has_accounts:
        raise SlideSageError(
            "These settings are a laptop's, which has one owner. "
            "Run this with the server's SLIDESAGE_DATABASE_URL or SLIDESAGE_PUBLIC_URL."
        )
    with site.writing() as db:
        invitation, link = invitations.invite(db, site.settings.origin(), email, admin, None)
    until = f"{invitation.expires_at:%d %B, %H:%M} UTC"
    print(f"Pass this link on to {email}. It works once, until {until}.", file=sys.stderr)
    if not site.settings.public_url:
        print("If the server has another address, use that, or set SLIDESAGE_PUBLIC_URL.", file=sys.stderr)
    print(link)
