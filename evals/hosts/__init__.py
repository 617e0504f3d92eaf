"""The plugin inside Claude Code and Codex, with a scripted model and the evals' connector.

NAPSAC_TEST_HOSTS names the folder in which `npm install` put the hosts of `package.json`.
"""
