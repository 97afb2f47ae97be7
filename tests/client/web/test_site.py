import re

import pytest

from warlog.client.web.pictures import Pictures
from warlog.client.web.site import STATIC, WebSite
from warlog.maps import load_map
from warlog.workers.pool import Pool


@pytest.fixture
def site(tmp_path):
    for name in (
        "static/index.html",
        "static/main.js",
        "static/board/paint.js",
        "static/notes.txt",
        "secret.json",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name, encoding="utf-8")
    return WebSite(None, Pictures(Pool()), tmp_path / "static")


@pytest.mark.parametrize("path", ["/", "/tv", "/tv/", "/play/kpum2du3", "/watch/KPUM/"])
async def test_every_route_has_the_one_page(site, path):
    assert (await site.page(path)).body == b"static/index.html"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("/TV", "/tv"),
        ("/Tv/", "/tv"),
        ("//tv//", "/tv"),
        ("/Standings", "/standings"),
        ("/PLAY/KP", "/play/kp"),
    ],
)
async def test_capitals_and_spare_slashes_lead_to_the_page(site, typed, meant):
    page = await site.page(typed)
    assert (page.status, page.location) == (302, meant)


async def test_a_script_has_the_type_that_a_module_needs(site):
    assert (await site.page("/static/board/paint.js")).content_type == "text/javascript; charset=utf-8"


async def test_no_other_path_reaches_a_file(site, tmp_path):
    outside = ["../secret.json", "..\\secret.json", "%2e%2e/secret.json", str(tmp_path / "secret.json")]
    for path in [*outside, "", "board", "notes.txt", "board/../index.html", "index.html\0", "NUL"]:
        assert await site.page(f"/static/{path}") is None
    for path in ("", "/play/", "/play/a/b", "/watch/../x", "/tv\n", "/secret.json", "//other.example"):
        assert await site.page(path) is None


async def test_every_bundled_file_is_served():
    site, files = WebSite(None, Pictures(Pool())), [path for path in STATIC.rglob("*") if path.is_file()]

    assert files
    for path in files:
        assert (await site.page(f"/static/{path.relative_to(STATIC).as_posix()}")).body == path.read_bytes()


def test_the_boards_modules_import_only_each_other_and_declare_no_name_twice():
    sources = [path.read_text(encoding="utf-8") for path in (STATIC / "board").glob("*.js")]
    lines = [line for source in sources for line in source.splitlines()]
    imports = [line for line in lines if line.startswith("import")]
    assert imports and all(
        re.fullmatch(r'import \{ \w+(, \w+)* \} from "\./\w+\.js";', line) for line in imports
    )
    names = re.findall(r"^(?:export )?(?:function|class|const) (\w+)", "\n".join(lines), re.MULTILINE)
    assert len(names) == len(set(names))


async def test_a_game_takes_the_picture_that_was_drawn_for_its_lobby():
    class Workers:
        jobs = 0

        async def submit(self, job, *_, **__):
            self.jobs += 1
            return job()

    pictures, board = Pictures(Workers()), load_map("isles").board
    assert await pictures.preview(board, "game", is_chosen=True) is await pictures.of(board, "game")
    assert pictures.workers.jobs == 1
