import os
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import psutil
import pyarrow.parquet
import pytest

import degroot
import degroot.dask

pytestmark = pytest.mark.filterwarnings("ignore:games skipped")


@pytest.fixture(scope="module")
def client():
    with degroot.dask.local_client(2) as client:
        yield client


def test_a_local_cluster_listens_on_loopback_alone(client):
    ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = {link.laddr.ip for one in ours for link in one.net_connections() if link.status == "LISTEN"}
    assert listening == {"127.0.0.1"}


def test_scores_are_those_of_one_machine(client, games, few):
    model = degroot.learn(few, "clamp")
    spread, alone = degroot.dask.score([games, few], client, model=model), degroot.score([games, few], model=model)
    assert spread == alone and len(spread.skipped) == 1


@pytest.mark.parametrize("options", [{"method": "clamp", "collection_size": 200}, {"method": "cases"}])
def test_learning_writes_the_file_of_one_machine(client, games, few, tmp_path, options):
    degroot.dask.learn([games, few], tmp_path / "spread", client, **options)
    degroot.learn([games, few], output=tmp_path / "alone", **options)
    assert (tmp_path / "spread").read_bytes() == (tmp_path / "alone").read_bytes()


def test_a_killed_worker_loses_no_game_and_repeats_none(client, games, tmp_path):
    workers = client.run(os.getpid)
    with ThreadPoolExecutor() as pool:
        job = pool.submit(degroot.dask.table, games, tmp_path / "moves", client)
        while not job.done() and not list(tmp_path.glob(".degroot-*/.degroot-*")):
            sleep(0.01)
        psutil.Process(next(iter(workers.values()))).kill()
        assert not job.done()
        assert job.result().games == 1500
    assert pyarrow.parquet.read_table(tmp_path / "moves").equals(degroot.table(games))
    assert [path.name for path in tmp_path.iterdir()] == ["moves"]


def test_a_damaged_file_fails_the_job_by_name(client, few, sample, tmp_path):
    cut = tmp_path / "cut.pgn.zst"
    cut.write_bytes(sample.read_bytes()[:9000])
    with pytest.raises(ValueError, match="cut.pgn.zst"):
        degroot.dask.table([few, cut], tmp_path / "moves", client)
    with pytest.raises(ValueError, match="clamp and cases"):
        degroot.dask.learn(few, tmp_path / "model", client, method="ggha")
    assert list(tmp_path.iterdir()) == [cut]
