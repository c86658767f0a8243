"""A small client of SlideSage's REST API. It needs none of the server's libraries."""

from slidesage_client.client import AnalysisError, Client
from slidesage_client.connection import ApiError

__all__ = ["AnalysisError", "ApiError", "Client"]
