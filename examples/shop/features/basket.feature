Feature: Filling a basket
  So that there are no surprises at the checkout
  As a shopper
  I want my basket to follow what I ask for

  Background:
    Given the shop has just opened
    And it sells a "Brass sextant" for "£41.50"

  Scenario: Asking for several of one thing
    Given I have one in my basket
    When I ask for 3 instead
    Then my basket should come to "£124.50"

  Scenario: Asking for more than the shop has
    Given only 2 of these are left
    And I have one in my basket
    When I ask for 5 instead
    Then I should be told that only 2 are left
    And my basket should come to "£41.50"
