"""Which scanner made a slide, as far as its file says."""

from collections.abc import Mapping

DEVICES = (
    "aperio.ScanScope ID",
    "hamamatsu.NDP.S/N",
    "philips.DICOM_DEVICE_SERIAL_NUMBER",
    "dicom.DeviceSerialNumber",
    "leica.device-model",
    "tiff.Model",
)
"""OpenSlide's properties, the most specific first."""


def scanner_of(properties: Mapping[str, str]) -> str | None:
    device = next((properties[name].strip()[:40] for name in DEVICES if properties.get(name, "").strip()), None)
    return " ".join(filter(None, [properties.get("openslide.vendor"), device])) or None
