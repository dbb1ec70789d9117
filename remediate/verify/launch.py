"""A script that becomes the client, in a network namespace with only loopback.

    launch.py                        exits with 0 if this system allows such a namespace
    launch.py FD isolated|open ...   hands the model's socket back over FD, then runs the rest

The socket is made here because nothing outside the namespace can open one in it.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys

_NEW_NETWORK, _NEW_USER = 0x40000000, 0x10000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def _isolate() -> None:
    unshare = ctypes.CDLL(None, use_errno=True).unshare
    user, group = os.geteuid(), os.getegid()
    if unshare(_NEW_NETWORK) != 0:
        if unshare(_NEW_USER | _NEW_NETWORK) != 0:
            raise OSError(ctypes.get_errno(), "no network namespace")
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def _become(channel: str, network: str, *command: str) -> None:
    if network == "isolated":
        _isolate()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with socket.socket(fileno=int(channel)) as parent:
            socket.send_fds(parent, [b"."], [listener.fileno()])
    # Without a namespace, the proxy is what keeps the client at home: the mock relays nothing.
    routes = dict.fromkeys(("ANTHROPIC_BASE_URL", "HTTPS_PROXY", "HTTP_PROXY"), address)
    os.execve(command[0], command, {**os.environ, **routes, "NO_PROXY": "127.0.0.1"})


if __name__ == "__main__":
    if sys.argv[1:]:
        _become(*sys.argv[1:])
    else:
        _isolate()
