"""Two steps that leave the same steps and logs behind as those of LLVM's master."""
import re

from buildbot.process import buildstep, logobserver
from buildbot.process.results import FAILURE, SUCCESS, worst_status
from twisted.internet import defer


class ObservedStep(buildstep.ShellMixin, buildstep.BuildStep):
    flunkOnFailure = True

    def __init__(self, **kwargs):
        super().__init__(**self.setupShellMixin(kwargs))
        self.output = logobserver.BufferLogObserver(wantStderr=True)
        self.addLogObserver("stdio", self.output)

    @defer.inlineCallbacks
    def run(self):
        command = yield self.makeRemoteShellCommand()
        yield self.runCommand(command)
        found = yield self.digest(self.output.getStdout())
        return worst_status(command.results(), found)


class LitStep(ObservedStep):
    """Adds a log for each of the first 20 failing tests, named without the test's folder."""

    BLOCK = re.compile(r"^\*{20} TEST '(.+?) :: (.+?)' FAILED .*?^\*{20}$", re.M | re.S)

    @defer.inlineCallbacks
    def digest(self, text):
        for block in list(self.BLOCK.finditer(text))[:20]:
            yield self.addCompleteLog("FAIL: %s::%s" % (block[1], block[2].split("/")[-1]), block[0] + "\n")
        return SUCCESS


class AnnotatedStep(ObservedStep):
    """Adds a step for each @@@BUILD_STEP name@@@, with a copy of its part of the log."""

    @defer.inlineCallbacks
    def digest(self, text):
        preamble, *parts = re.split(r"^(?=@@@BUILD_STEP )", text, flags=re.M)
        yield self.addCompleteLog("preamble", preamble)
        updates = self.master.data.updates
        worst = SUCCESS
        for part in parts:
            result = FAILURE if "\n@@@STEP_FAILURE@@@" in part else SUCCESS
            worst = worst_status(worst, result)
            name = re.match(r"@@@BUILD_STEP (.*)@@@", part)[1]
            stepid, _, _ = yield updates.addStep(buildid=self.build.buildid, name=name)
            yield updates.startStep(stepid)
            logid = yield updates.addLog(stepid, "stdio", "s")
            lines = [line for line in part.splitlines() if line != "@@@STEP_FAILURE@@@"]
            yield updates.appendLog(logid, "".join("o%s\n" % line for line in lines))
            yield updates.finishLog(logid)
            yield updates.setStepStateString(stepid, name + (" (failure)" if result else ""))
            yield updates.finishStep(stepid, result, False)
        return worst
