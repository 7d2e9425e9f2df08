"""Writers of EXIF, XMP and Photoshop's blocks, made from the specifications."""

import io
import struct

from PIL import Image

SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 7: 1, 12: 8}


def exif(first, second=None, order="<", tail=b""):
    """A directory maps tags to a type and bytes, to a number, to another directory, or to a
    function that takes the value's offset and gives a type and bytes. None stands for the
    tail's offset."""

    def place(directory, body, link=lambda: 0):
        start = len(body)
        body += bytes(6 + 12 * len(directory))
        struct.pack_into(order + "H", body, start, len(directory))
        for i, (tag, given) in enumerate(sorted(directory.items())):
            value = place(given, body) if isinstance(given, dict) else 8 if given is None else given
            value = value(len(body)) if callable(value) else value
            kind, data = (4, struct.pack(order + "I", value)) if isinstance(value, int) else value
            field = data.ljust(4, b"\0") if len(data) <= 4 else struct.pack(order + "I", len(body))
            body += data + bytes(len(data) % 2) if len(data) > 4 else b""
            struct.pack_into(
                order + "HHI4s",
                body,
                start + 2 + 12 * i,
                tag,
                kind,
                len(data) // SIZES[kind],
                field,
            )
        struct.pack_into(order + "I", body, start + 2 + 12 * len(directory), link())
        return start

    body = bytearray(
        (b"II*\0" if order == "<" else b"MM\0*") + bytes(4) + tail + bytes(len(tail) % 2)
    )
    start = place(first, body, lambda: place(second, body) if second else 0)
    struct.pack_into(order + "I", body, 4, start)
    return bytes(body)


def text(words):
    return 2, words.encode() + b"\0"


def xmp(attributes="", elements=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF '
        'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/" dc:rights="Mine" {attributes}>{elements}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def iptc(number, data):
    return struct.pack(">BBBH", 0x1C, 2, number, len(data)) + data


def resource(number, data):
    return b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data + bytes(len(data) % 2)


def segment(code, data):
    return struct.pack(">BBH", 0xFF, code, len(data) + 2) + data


def jpeg(*segments, size=(64, 48), color="teal", **options):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "JPEG", **options)
    return file.getvalue()[:20] + b"".join(segments) + file.getvalue()[20:]


def exif_segment(data):
    return segment(0xE1, b"Exif\0\0" + data)


def xmp_segment(data):
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + data)


def photoshop_segment(data):
    return segment(0xED, b"Photoshop 3.0\0" + data)
