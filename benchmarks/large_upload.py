"""An upload of 5 GB, during which the server is killed in the middle of a request and started again."""

import argparse
import base64
import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress

import httpx2
import numpy as np

from benchmarks.scans import write_scan
from benchmarks.serving import Server, call
from benchmarks.sites import empty_site
from slidesage.files import content_hash

_BLOCK_BYTES = 4_000_000
_KILLED_AT = 0.4


def content(slide: bytes, start: int, end: int) -> Iterator[bytes]:
    """Of a file that begins with the slide. Every eight bytes after it state their place, so none can be mistaken."""
    for at in range(start - start % _BLOCK_BYTES, end, _BLOCK_BYTES):
        head, places = slide[at : at + _BLOCK_BYTES], np.arange(at, at + _BLOCK_BYTES, 8).tobytes()
        yield (head + places[len(head) :])[max(0, start - at) : end - at]


def main(gigabytes: float) -> None:
    size = round(gigabytes * 1e9)
    with empty_site() as site, Server(site, "--no-workers") as server:
        slide, http = write_scan(site.root.with_name("scan.svs")).read_bytes(), server.http
        cohort = f"/cohorts/{call(http, 'POST', '/cohorts', json={'name': 'Large'})['id']}"
        about = {"Upload-Length": str(size), "Upload-Metadata": f"filename {base64.b64encode(b'large.svs').decode()}"}
        upload = call(http, "POST", f"{cohort}/uploads", headers=about)["id"]
        address, peaks, started = f"/api/v1/uploads/{upload}", [], time.perf_counter()

        def interrupted() -> Iterator[bytes]:
            yield from content(slide, 0, round(size * _KILLED_AT))
            peaks.append(server.peak_mb)
            server.process.kill()
            server.process.wait()

        with suppress(httpx2.TransportError):
            http.patch(address, headers={"Upload-Offset": "0"}, content=interrupted())
        server.start()
        offset = http.head(address).raise_for_status().headers["Upload-Offset"]
        http.patch(
            address, headers={"Upload-Offset": offset}, content=content(slide, int(offset), size)
        ).raise_for_status()
        seconds, expected = time.perf_counter() - started, hashlib.sha256()
        for block in content(slide, 0, size):
            expected.update(block)
        (stored,) = (site.root / "uploads" / upload).glob("*.svs")
        print(f"{gigabytes:g} GB in {seconds:.0f} s, with a kill and a restart. It went on from byte {int(offset):,}.")
        print(f"Slides in the cohort: {len(call(http, 'GET', f'{cohort}/slides'))} (target 1)")
        print(f"The stored file's SHA-256 is {'right' if content_hash([stored]) == expected.hexdigest() else 'WRONG'}")
        print(f"The API's peak memory: {max(*peaks, server.peak_mb):.0f} MB (target 500)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=5)
    main(**vars(parser.parse_args()))
