"""A node's state, on /diagnostics and in /rosout."""

from __future__ import annotations

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node

from i2a_ros.core.errors import Fault
from i2a_ros.ros.convert.values import text

_PERIOD = 1.0  # seconds, as diagnostic_updater has it


def one_line(words: str) -> str:
    return text(" ".join(words.split()))


class Health:
    def __init__(self, node: Node) -> None:
        self._node, self._publisher = node, node.create_publisher(DiagnosticArray, "/diagnostics", 1)
        self.caveat = "Starting."  # why the node cannot do its job although nothing has failed; empty if it can
        self._fault = ""

    def failed(self, fault: Fault) -> None:
        self._fault = one_line(str(fault))
        self._node.get_logger().error(f"Fault: {self._fault}")

    def worked(self) -> None:
        self._fault = ""

    def publish(self) -> float:
        """Returns the seconds until it is due again."""
        node, levels = self._node, DiagnosticStatus
        status = DiagnosticStatus(
            level=levels.ERROR if self._fault else levels.WARN if self.caveat else levels.OK,
            name=f"i2a_ros: {node.get_fully_qualified_name()}",
            message=self._fault or one_line(self.caveat) or "Ready.",
            hardware_id=node.get_namespace(),
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = node.get_clock().now().to_msg()
        self._publisher.publish(report)
        return _PERIOD
