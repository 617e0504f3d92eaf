"""Save, correct and find a fact. Runs in a throwaway sandbox: `python examples/remember.py`.

For your own Notion, set NOTION_TOKEN and NAPSAC_ROOT and use `Memory.from_env()` instead.
"""

from napsac import Memory
from napsac.errors import Conflict
from napsac.sandbox import Sandbox

sandbox = Sandbox()
with Memory("sandbox", sandbox.root_id, transport=sandbox) as memory:
    memory.init()
    first = memory.update("projects/ledger", "---\ntags: billing\n---\n- Cutover on 7 September")
    memory.update("projects/ledger", "- Imran approves the budget", append=True)
    memory.update("projects/ledger", "21 September", replace="7 September")

    try:
        memory.update("projects/ledger", "- Written from an old copy", sha=first.sha)
    except Conflict as conflict:
        print(conflict)

    print(memory.list(tag="billing").content)
    print(memory.search("who gives approval?").results[0].snippet)
    print(memory.get("ledger").content)
