"""Every route of this domain."""

from fastapi import APIRouter, Depends

from slidesage_backend.accounts import account_routes, people_routes, session_routes, sso_routes
from slidesage_backend.accounts.sessions import visit_of

router = APIRouter(dependencies=[Depends(visit_of)])
for _part in (session_routes, sso_routes, account_routes, people_routes):
    router.include_router(_part.router)
