"""Choosing and checking passwords. Both are slow on purpose, so they stay outside transactions."""

import threading
import unicodedata

from pwdlib import PasswordHash

from slidesage.errors import SlideSageError

SHORTEST = 12

_ARGON2 = PasswordHash.recommended()
_AT_ONCE = threading.BoundedSemaphore(2)
"""Each hash takes 64 MiB."""


def hash_new(password: str, email: str) -> str:
    if len(password) < SHORTEST:
        raise SlideSageError(f"A password needs at least {SHORTEST} characters. A few unrelated words make a good one.")
    if len(set(password)) < 5 or password.lower() in email:
        raise SlideSageError("This password is too easy to guess. A few unrelated words make a good one.")
    with _AT_ONCE:
        return _ARGON2.hash(_normal(password))


def matches(password: str, stored: str | None) -> bool:
    """It takes as long without an account, so that the wait does not tell who has one."""
    with _AT_ONCE:
        if stored is None:
            _ARGON2.hash(password)
            return False
        return _ARGON2.verify(_normal(password), stored)


def _normal(password: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password)
