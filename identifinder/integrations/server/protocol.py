"""Uvicorn's quicker HTTP parser, which on its own would keep headers of any size."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_MOST_HEADER_BYTES = 2**20


class BoundedProtocol(HttpToolsProtocol):
    _header_bytes: int | None = None  # while headers are arriving

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._header_bytes = 0

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > _MOST_HEADER_BYTES:
                self.send_400_response("The headers are over the limit of 1 MiB.")
