"""Making an installed package seem to be of another version."""


def claiming(parent, package, version):
    """A folder that has this effect when it is first on Python's path."""
    info = parent / "claimed" / f"{package}-{version}.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    return info.parent
