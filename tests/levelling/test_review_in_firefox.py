"""The review page in a second browser."""

import shutil
from pathlib import Path

import pytest
from conftest import seascape
from libraries import encoded, put
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from semline import level_photos
from semline.levelling.angle_table import read_angles


@pytest.fixture
def firefox(monkeypatch, tmp_path):
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not program or not driver:
        pytest.skip("firefox and geckodriver are not both on PATH")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    monkeypatch.setenv("SE_OFFLINE", "true")
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(program).resolve())
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)  # the folder named next
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@pytest.mark.slow
def test_decisions_in_firefox_reach_the_real_run(firefox, detector):
    for name, tilt in (("a", 5), ("b", -4), ("c", 3)):
        put(f"in/{name}.jpg", encoded(seascape(tilt)))
    planned = list(level_photos("in", "out", detector, dry_run=True))
    firefox.get(Path("out/contact-sheet.html").absolute().as_uri())
    webdriver.ActionChains(firefox).double_click(firefox.find_element(By.ID, "reject")).perform()
    field = firefox.find_element(By.ID, "angle")
    field.send_keys(Keys.BACKSPACE * 8, "-1,5", Keys.ENTER)
    firefox.refresh()
    assert firefox.find_element(By.ID, "name").text == "b.jpg"
    firefox.find_element(By.ID, "save").click()

    saved = Path("angles.csv")
    WebDriverWait(firefox, 30).until(lambda _: saved.exists() and saved.stat().st_size)
    rows = level_photos("in", "out", detector, angles=read_angles(saved))
    assert [row["angle"] for row in rows] == [0, -1.5, planned[2]["angle"]]
