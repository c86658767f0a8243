"""Every route of this domain."""

from fastapi import APIRouter

from slidesage_backend.accounts import account_routes, people_routes, session_routes, sso_routes

router = APIRouter()
for _part in (session_routes, sso_routes, account_routes, people_routes):
    router.include_router(_part.router)
