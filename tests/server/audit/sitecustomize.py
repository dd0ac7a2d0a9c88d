"""On the path of the backend under test. Logs each unpickling, and each use of a path with "off-limits"."""

import sys


def note(event, arguments):
    touches = (event == "open" or event.startswith(("os.", "shutil.", "subprocess."))) and arguments
    if event == "pickle.find_class" or (touches and "off-limits" in str(arguments[0])):
        print(f"AUDIT {event} {arguments}", file=sys.stderr, flush=True)


sys.addaudithook(note)
print("Auditing", file=sys.stderr, flush=True)
