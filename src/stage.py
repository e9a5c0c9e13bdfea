"""`python src/stage.py STAGE ...` runs a DVC stage from the source beside this file.

That is the source that DVC has hashed. The installed package may be another: a copy, or the
checkout as it is by the time that a queued experiment runs in its temporary folder.
"""

import os
import runpy
import sys

paths = [sys.path[0], os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))  # for the processes of DDP
runpy.run_module("semline.stages", run_name="__main__", alter_sys=True)
