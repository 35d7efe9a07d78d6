import hashlib
import pickle
from pathlib import Path

import pandas as pd

from geoexp.data.load import load_table
from geoexp.data.source_files import FRAME_PATH, SourceCache
from geoexp.planning.plan import make_plan
from tests.helpers import write_input_csv


def test_a_file_saved_again_does_not_change_a_workers_table(piles):
    job, sources = make_plan([write_input_csv(piles, "a.csv")]).jobs[0], SourceCache()
    expected = load_table(job, sources=sources)
    write_input_csv(piles[:50], "a.csv")
    table = load_table(job, sources=pickle.loads(pickle.dumps(sources)))
    assert len(table.frame) == len(piles) and table.source == expected.source


def test_a_frame_gives_the_table_and_the_hash_of_its_file(piles):
    piles = piles.assign(L=piles["L"] / 3).rename(columns={"Qu": "Qu (t)"})
    expected = load_table(make_plan([write_input_csv(piles, "a.csv")]).jobs[0])
    sources = SourceCache()
    sources.add_frame(piles.set_axis(piles.index[::-1]))
    table = load_table(make_plan([f"data.path={FRAME_PATH}"]).jobs[0], sources=sources)
    pd.testing.assert_frame_equal(table.frame, expected.frame, check_exact=True)
    assert table.source.sha256 == hashlib.sha256(Path("a.csv").read_bytes()).hexdigest()
