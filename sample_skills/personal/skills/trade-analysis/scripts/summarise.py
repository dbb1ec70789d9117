"""Print summary figures for a CSV of closed trades (columns: closed_at, symbol, pnl)."""

import argparse
import csv
from decimal import Decimal


def max_drawdown(results: list[Decimal]) -> Decimal:
    equity = peak = worst = Decimal(0)
    for result in results:
        equity += result
        peak = max(peak, equity)
        worst = max(worst, peak - equity)
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export")
    with open(parser.parse_args().export, newline="", encoding="utf-8-sig") as file:
        trades = sorted(csv.DictReader(file), key=lambda trade: trade["closed_at"])
    if not trades:
        parser.error("the export has no trades")

    results = [Decimal(trade["pnl"]) for trade in trades]
    wins = [result for result in results if result > 0]
    lost = -sum(result for result in results if result < 0)
    print(f"trades         {len(results)}")
    print(f"net            {sum(results):.2f}")
    print(f"win rate       {len(wins) / len(results):.0%}")
    print(f"profit factor  {sum(wins) / lost:.2f}" if lost else "profit factor  no losses")
    print(f"max drawdown   {max_drawdown(results):.2f}")


if __name__ == "__main__":
    main()
