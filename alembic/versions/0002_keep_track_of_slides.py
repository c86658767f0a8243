"""Keep each slide's content, its former places, its settings for tissue and where its scale came from."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("cohort", sa.Column("tissue", sa.JSON(none_as_null=True)))
    op.add_column("slide", sa.Column("changed_at", sa.DateTime(timezone=True)))
    op.add_column("slide", sa.Column("sha256", sa.Text()))
    op.add_column("slide", sa.Column("typed_mpp_source", sa.Text()))
    op.add_column("slide", sa.Column("tissue", sa.JSON(none_as_null=True)))
    op.add_column("slide", sa.Column("has_own_tissue", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("slide", sa.Column("relink_key", sa.Text()))
    _fill_slides()
    with op.batch_alter_table("slide") as slide:
        slide.alter_column("changed_at", nullable=False)

    op.create_table(
        "former_place",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("slide_id", sa.Uuid(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("size_bytes", sa.BigInteger(), nullable=False),
        sa.Column("modified_ns", sa.BigInteger(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["slide_id"], ["slide.id"], name=op.f("fk_former_place_slide_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_former_place")),
    )
    op.create_index(op.f("ix_former_place_path"), "former_place", ["path"])
    op.create_index(op.f("ix_former_place_slide_id"), "former_place", ["slide_id"])


def _fill_slides() -> None:
    names = "created_at", "changed_at", "check_key", "sha256", "typed_mpp", "typed_mpp_source"
    slide = sa.table("slide", *map(sa.column, names))
    artifact = sa.table("artifact", sa.column("key"), sa.column("summary", sa.JSON))
    content = sa.select(artifact.c.summary["sha256"].as_string()).where(artifact.c.key == slide.c.check_key)
    op.execute(slide.update().values(changed_at=slide.c.created_at, sha256=content.scalar_subquery()))
    op.execute(slide.update().where(slide.c.typed_mpp.is_not(None)).values(typed_mpp_source="Typed in"))
