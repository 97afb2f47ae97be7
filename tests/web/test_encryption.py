"""The page's cryptography in a real browser: on the RFCs' vectors, and against `cryptography`."""

import hashlib
from random import Random

import pytest
import pytest_asyncio
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.poly1305 import Poly1305

from tests.server.page_socket import LOW_ORDER_KEYS, PIECE_BYTES
from tests.web.conftest import IN_BROWSER
from tests.web.stage import STATIC
from warlog.server.transport.page_cipher import KeyExchange

pytestmark = IN_BROWSER

LOAD = """async () => {
    Object.assign(window, await import("/encryption.js"));
    window.bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    window.hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    window.attempt = (act) => { try { return act() ?? null; } catch (error) { return error.message; } };
}"""
CALL_EACH = """([name, calls]) => calls.map((given) => attempt(() =>
    hex(window[name](...given.map((each) => typeof each === "string" ? bytes(each) : each)))))"""
SUNSCREEN = (
    b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
    b"sunscreen would be it."
)
NINE, ZEROS, ONES = "09" + "00" * 31, "00" * 16, "ff" * 16


def run(first, last):
    return bytes(range(first, last + 1)).hex()


VECTORS = {
    "RFC 7748 5.2, first": (
        "x25519",
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    "RFC 7748 5.2, second": (
        "x25519",
        "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
        "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
    ),
    "RFC 7748 6.1, public key": (
        "x25519",
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        NINE,
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
    ),
    "RFC 7748 6.1, shared secret": (
        "x25519",
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ),
    "RFC 5869 A.1": (
        *("hkdf", "0b" * 22, run(0, 0x0C), run(0xF0, 0xF9), 42),
        "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865",
    ),
    "RFC 5869 A.2": (
        *("hkdf", run(0, 0x4F), run(0x60, 0xAF), run(0xB0, 0xFF), 82),
        "b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c59045a99cac7827271cb41c65e590e09"
        "da3275600c2f09b8367793a9aca3db71cc30c58179ec3e87c14c01d5c1f3434f1d87",
    ),
    "RFC 5869 A.3": (
        *("hkdf", "0b" * 22, "", "", 42),
        "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8",
    ),
    "RFC 8439 2.3.2": (
        *("chacha20", run(0, 0x1F), "000000090000004a00000000", 1, ZEROS * 4),
        "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
        "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e",
    ),
    "RFC 8439 2.5.2": (
        "poly1305",
        "85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b",
        b"Cryptographic Forum Research Group".hex(),
        "a8061dc1305136c6c22b8baf0c0127a9",
    ),
    "RFC 8439 A.3, 5": ("poly1305", "02".ljust(64, "0"), ONES, "03".ljust(32, "0")),
    "RFC 8439 A.3, 6": ("poly1305", "02".ljust(32, "0") + ONES, "02".ljust(32, "0"), "03".ljust(32, "0")),
    "RFC 8439 A.3, 9": ("poly1305", "02".ljust(64, "0"), "fd".ljust(32, "f"), "fa".ljust(32, "f")),
    "RFC 8439 2.8.2": (
        *("seal", run(0x80, 0x9F), "070000004041424344454647", SUNSCREEN.hex(), "50515253c0c1c2c3c4c5c6c7"),
        "d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d63dbea45e8ca9671282fafb69da92728b"
        "1a71de0a9e060b2905d6a5b67ecd3b3692ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc"
        "3ff4def08e4b7a9de576d26586cec64b61161ae10b594f09e26a7e902ecbd0600691",
    ),
}


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def page(browser):
    """On http://, so with no WebCrypto to lean on."""
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
        await page.route("**/encryption.js", lambda route: route.fulfill(path=STATIC / "encryption.js"))
        await page.goto("http://stage.test/")
        await page.evaluate(LOAD)
        yield page


async def results(page, name, calls):
    """In hex, or the message of what was thrown."""
    calls = [[each.hex() if isinstance(each, bytes) else each for each in call] for call in calls]
    return await page.evaluate(CALL_EACH, [name, calls])


async def agrees(page, name, calls, reference):
    return await results(page, name, calls) == [reference(*call).hex() for call in calls]


@pytest.mark.parametrize("vector", VECTORS)
async def test_the_vectors_of_the_rfcs(page, vector):
    name, *given, expected = VECTORS[vector]

    assert await results(page, name, [given]) == [expected]


async def test_x25519_agrees_with_cryptography(page):
    def reference(secret, point):
        return X25519PrivateKey.from_private_bytes(secret).exchange(X25519PublicKey.from_public_bytes(point))

    rng = Random(1)
    unreduced = [(2**255 - 19 + past).to_bytes(32, "little") for past in range(2, 19)]
    calls = [(rng.randbytes(32), point) for point in unreduced + [rng.randbytes(32) for _ in range(100)]]

    assert await agrees(page, "x25519", calls, reference)


async def test_hashes_agree_with_cryptography_at_every_length(page):
    def reference(secret, salt, info, length):
        return HKDF(SHA256(), length, salt, info).derive(secret)

    rng = Random(2)
    messages = [(rng.randbytes(length),) for length in range(200)]
    calls = [(*(rng.randbytes(rng.randrange(1, 150)) for _ in range(3)), length) for length in range(1, 130)]

    assert await agrees(page, "sha256", messages, lambda message: hashlib.sha256(message).digest())
    assert await agrees(page, "hkdf", calls, reference)


async def test_the_cipher_agrees_with_cryptography_at_every_length(page):
    def reference(key, nonce, text, associated):
        return ChaCha20Poly1305(key).encrypt(nonce, text, associated)

    rng = Random(3)
    lengths = [*range(200), PIECE_BYTES]
    calls = [[rng.randbytes(size) for size in (32, 12, length, length % 35)] for length in lengths]
    sealed = [(key, nonce, reference(key, nonce, text, more), more) for key, nonce, text, more in calls]
    largest = [(b"\xff" * 32, b"\xff" * length) for length in range(100)]

    assert await agrees(page, "seal", calls, reference)
    assert await results(page, "unseal", sealed) == [text.hex() for _, _, text, _ in calls]
    assert await agrees(page, "poly1305", largest, Poly1305.generate_tag)


async def test_nothing_opens_with_a_bit_changed_or_its_end_cut_off(page):
    key, nonce = Random(4).randbytes(32), bytes(12)
    sealed = ChaCha20Poly1305(key).encrypt(nonce, b"attack at dawn", None)
    altered = [(int.from_bytes(sealed) ^ 1 << bit).to_bytes(len(sealed)) for bit in range(8 * len(sealed))]
    calls = [(key, nonce, each) for each in altered + [sealed[:length] for length in range(len(sealed))]]

    assert set(await results(page, "unseal", calls)) == {"Bad frame"}


async def paired(page):
    """The server's cipher. The page's is `window.cipher`."""
    exchange = KeyExchange()
    page_key = await page.evaluate(
        "key => hex((window.cipher = new Cipher(bytes(key))).publicKey)", exchange.public_key.hex()
    )
    return exchange.finish(bytes.fromhex(page_key))


async def decrypted(page, frames):
    script = "frames => frames.map((frame) => attempt(() => cipher.decrypt(bytes(frame))))"
    return await page.evaluate(script, [frame.hex() for frame in frames])


async def encrypted(page, text):
    return bytes.fromhex(await page.evaluate("text => hex(cipher.encrypt(text))", text))


async def test_the_two_halves_understand_each_other_even_with_a_letter_cut_between_frames(page):
    server = await paired(page)

    for text in ("Jürgen 🎲", "x" * PIECE_BYTES, "x" * (PIECE_BYTES - 1) + "🎲" * PIECE_BYTES, "again"):
        *earlier, last = await decrypted(page, server.encrypt(text))
        assert last == text and earlier == [None] * (len(text.encode()) // PIECE_BYTES)
        assert server.decrypt(await encrypted(page, text[:100])) == text[:100]


async def test_a_page_takes_no_replayed_reordered_or_reflected_frame(page):
    first = (await paired(page)).encrypt("one")
    assert await decrypted(page, first + first) == ["one", "Bad frame"]

    server = await paired(page)
    server.encrypt("one")
    assert await decrypted(page, server.encrypt("two")) == ["Bad frame"]

    await paired(page)
    assert await decrypted(page, [await encrypted(page, "one")]) == ["Bad frame"]


async def test_a_page_takes_no_bad_key_and_never_uses_one_of_its_own_twice(page):
    script = "keys => keys.map((key) => attempt(() => hex(new Cipher(bytes(key)).publicKey)))"
    bad = [*(key.hex() for key in LOW_ORDER_KEYS), "", NINE[:-2], NINE + "00", NINE * 10_000]

    assert set(await page.evaluate(script, bad)) == {"Bad key"}
    assert len(set(await page.evaluate(script, [NINE] * 5))) == 5
