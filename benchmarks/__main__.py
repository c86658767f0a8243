"""Every benchmark of speed and memory that has a target, one after the other. Run it on an idle machine."""

import argparse
import subprocess
import sys
import time

ON_A_DEVICE = ("embedding", "training")
OTHERS = (
    *("embedding_memory", "resampling", "large_cohort", "similar"),
    *("tiles", "start_up", "department", "large_upload", "typed_concept", "viewer", "slide_browser"),
    "breadth",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--device", help="Such as cuda. Only the benchmarks that compute on it are then run.")
    device = parser.parse_args().device
    failed = []
    for name in ON_A_DEVICE if device else (*ON_A_DEVICE, *OTHERS):
        print(f"\n## {name}\n", flush=True)
        command, started = [sys.executable, "-m", f"benchmarks.{name}"], time.monotonic()
        if subprocess.run([*command, *(["--device", device] if device else [])]).returncode:
            failed.append(name)
        print(f"\n({time.monotonic() - started:.0f} s)", flush=True)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
