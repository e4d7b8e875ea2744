"""Fixtures for ordinary tests, sync or async, that use the real iroh in their own process.

    async def test_a_guest_joins(relay):
        invite = await session.open_to_internet([relay])

    relay   the URL of a running relay
    relays  the URLs of two
    online  the `Internet`, with no relay unless one of those is asked for too:
            online.relays[0].kill(), online.cut(1), online.deny_udp(1), online.add_site("cone")

A test that needs one of them, even through another fixture, runs in a fork of pytest. Before any
fixture is set up, the fork moves onto machine 1 of a new `Internet`, which has a public address,
and takes its threads and children with it. `COUP_NO_INTERNET` is unset there. Failures and output
are reported as usual, but `--pdb` cannot be used. It is skipped where namespaces cannot be made.
"""

import ctypes
import os
import pickle
import signal
import sys
import traceback
import warnings

import pytest
from _pytest.runner import runtestprotocol

from tests.support.internet import Internet

_INTERNET = pytest.StashKey[Internet]()
_PR_SET_PDEATHSIG = 1


@pytest.fixture
def online(request, private_machine, monkeypatch):
    assert _INTERNET in request.node.stash, "Name this fixture as an argument: it needs a fork."
    for name in set(Internet.UNSET) - {"COUP_NO_DISCOVERY"}:
        monkeypatch.delenv(name, raising=False)
    return request.node.stash[_INTERNET]


@pytest.fixture
def relay(online):
    return online.add_relay().url


@pytest.fixture
def relays(online, relay):
    return [relay, online.add_relay().url]


def goes_online(item):
    return "online" in getattr(item, "fixturenames", ())


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if goes_online(item):
        internet = Internet("public").__enter__()
        item.stash[_INTERNET] = internet
        internet.move_this_process_to(1)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    """A fork, as iroh's threads last as long as the process, and stay in their first namespace."""
    if not goes_online(item) or sys.platform != "linux":
        return None
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for report in _reports_from_a_fork(item):
        item.ihook.pytest_runtest_logreport(report=report)
    item.session._setupstate.teardown_exact(nextitem)  # what earlier tests had set up here
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


def _reports_from_a_fork(item):
    config = item.config
    file = config._tmp_path_factory.mktemp("fork") / "reports"
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # xdist's threads
        child = os.fork()
    if not child:
        _run_and_exit(item, file)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status:
        why = f"The test's process ended with status {status}."
        return [pytest.TestReport(item.nodeid, item.location, {}, "failed", why, "call")]
    restore = config.hook.pytest_report_from_serializable
    return [restore(config=config, data=each) for each in pickle.loads(file.read_bytes())]


def _run_and_exit(item, file):
    try:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # With its module as what comes next, fixtures that other tests share are left standing.
        reports = runtestprotocol(item, log=False, nextitem=item.parent)
        if _INTERNET in item.stash:
            item.stash[_INTERNET].__exit__()
        flatten = item.config.hook.pytest_report_to_serializable
        file.write_bytes(pickle.dumps([flatten(config=item.config, report=r) for r in reports]))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
