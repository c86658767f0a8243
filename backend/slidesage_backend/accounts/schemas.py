import uuid

from slidesage_backend.schema import Output


class Me(Output):
    id: uuid.UUID
    name: str
    email: str | None
    """The owner of a laptop has none."""
    is_admin: bool
    has_password: bool
    has_accounts: bool
    """False on a laptop, where there is nobody else."""
