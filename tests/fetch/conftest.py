from support.web_site import site  # noqa: F401
