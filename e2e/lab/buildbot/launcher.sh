#!/bin/sh
# Stands where a bot has ccache. While the file "stall" is there it hangs, so that its worker can be lost mid-build.
[ -e "$TMPDIR/stall" ] || exec "$@"
touch "$TMPDIR/stalled"
while [ -e "$TMPDIR/stall" ]; do sleep 0.1; done
exit 1
