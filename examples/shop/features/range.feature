Feature: Browsing the range
  So that I can keep to a budget
  As a shopper
  I want to see the cheapest things first

  Scenario: Browsing by price
    Given the shop has just opened
    And its range is:
      | name          | price   |
      | Orrery        | £120.00 |
      | Red torch     | £9.25   |
      | Brass sextant | £41.50  |
    When I browse the range from the lowest price up
    Then I should be offered "Red torch", "Brass sextant" and "Orrery", in that order
