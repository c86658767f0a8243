"""Keep track of workers, and of whose turn it is."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "worker",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("pid", sa.BigInteger(), nullable=False),
        sa.Column("queues", sa.JSON(), nullable=False),
        sa.Column("machine", sa.JSON(none_as_null=True)),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_worker")),
    )
    with op.batch_alter_table("job") as job:
        job.drop_index(op.f("ix_job_state"))
        job.drop_column("sent_at")
        job.add_column(sa.Column("cohort_id", sa.Uuid()))
        job.add_column(sa.Column("turn", sa.BigInteger(), nullable=False, server_default="0"))
        job.add_column(sa.Column("worker_id", sa.Uuid()))
        job.add_column(sa.Column("cause", sa.Text()))
        job.create_index(op.f("ix_job_state_queue_turn_cohort_id"), ["state", "queue", "turn", "cohort_id"])
        job.create_index(op.f("ix_job_failed_at"), ["failed_at"])
    for run in ("measurement", "fusion"):
        op.add_column(run, sa.Column("waits_for", sa.Text()))
