Feature: Placing an order
  So that I know what I have bought
  As a customer
  I want a record of each order

  Background:
    Given the shop has just opened
    And it sells a "Red torch" for "£9.25"

  Scenario: Finding an order again
    Given I am logged in as a regular customer
    And I have one in my basket
    When I order it for delivery to "Kielder"
    And I look through my past orders
    Then that order should be listed at "£9.25"

  Scenario: Hearing of an order by e-mail
    Given "Noor" has an account under "noor@example.com"
    And I am that customer
    And I have one in my basket
    When I order it for delivery to "Amble"
    Then "noor@example.com" should get an e-mail about that order, quoting "£9.25"
