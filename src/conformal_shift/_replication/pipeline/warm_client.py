"""`warm_client.py ADDRESS PYTHON SCRIPT` ends when the server of `warm.py` has run the script."""

import os
import sys
from socket import AF_UNIX, socket

if __name__ == "__main__":
    address, *command = sys.argv[1:]
    with socket(AF_UNIX) as server:
        # Libraries fix their number of threads on import, and the server's have one.
        if os.environ.get("OMP_NUM_THREADS") != "1" or server.connect_ex(address):
            os.execv(command[0], command)
        server.sendall(os.fsencode(command[-1]))
        try:
            sys.exit(server.recv(4) != b"done")
        except KeyboardInterrupt:
            sys.exit(130)
