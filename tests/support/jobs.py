from sqlalchemy import select

from slidesage_backend.jobs.tables import Job


def attempts(site, kind):
    """How often jobs of this kind were begun."""
    with site.reading() as db:
        return sum(db.scalars(select(Job.attempt).where(Job.kind == kind)))
