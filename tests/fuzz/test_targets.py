"""Keeps the fuzz targets in step with the parsers, without a fuzzer and without a clock."""

import os
from unittest import mock

import pytest
import regex

from tenterhook.base.patterns import DECLARED
from tests.fuzz import pumps, seeds
from tests.fuzz.catalogue import all_modules, scratch_environment, targets


@pytest.mark.parametrize("name", targets())
def test_a_target_holds_for_its_first_seeds(name, tmp_path, monkeypatch):
    target = targets()[name]
    monkeypatch.chdir(tmp_path)
    first = seeds.seeds(target)[:40]
    assert first
    with mock.patch.dict(os.environ, scratch_environment(tmp_path), clear=True):
        for seed in first:
            target(seed)


def test_pumps_can_be_derived_from_every_pattern():
    assert pumps.sources_in(all_modules())
    assert all(pumps.pumps_for(source, 20) for source in DECLARED)


def test_a_walk_is_a_text_that_its_pattern_matches():
    source = r"(?P<a>`{3}|~+)[^`\s]\d++(?:x|(?P<b>y)|(?P<b>z))(?P=a)"
    assert all(regex.fullmatch(source, "".join(walk)) for walk in pumps.walks(source, 50))


def test_the_modules_that_guide_each_target_exist():
    present = {module.__name__.removeprefix("tenterhook.") for module in all_modules()}
    assert {name for target in targets().values() for name in target.modules} <= present
