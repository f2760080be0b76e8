-- Asks the user the server's questions. A question waits while the user types, and is dropped if it is withdrawn.
local idle = require('fixwright.ui.idle')
local pane = require('fixwright.ui.pane')

---@class fixwright.Question
---@field params lsp.ShowMessageRequestParams
---@field client_id integer
---@field reply fun(choice?: lsp.MessageActionItem)

local M = {}

---The unanswered questions, oldest first.
---@type fixwright.Question[]
local open = {}

-- This extra choice exists because Neovim's own prompt takes every key, so the diff cannot be scrolled while the prompt
-- is open.
local read_first = { title = 'Read the diff first (q comes back here)' }

---@param question fixwright.Question
---@return boolean
local function is_open(question)
  return vim.list_contains(open, question) and vim.lsp.get_client_by_id(question.client_id) ~= nil
end

---@param question fixwright.Question
---@param choice? lsp.MessageActionItem
local function answer(question, choice)
  open = vim.tbl_filter(function(each)
    return each ~= question
  end, open)
  question.reply(choice)
end

---@param action lsp.MessageActionItem
---@return string
local function format_item(action)
  return vim.fn.strtrans(action.title)
end

---@param question fixwright.Question
local function prompt_when_idle(question)
  idle.run(function()
    if not is_open(question) then
      return
    end
    local choices = vim.list_extend({}, question.params.actions)
    if pane.window('preview') then
      table.insert(choices, read_first)
    end
    local options = { prompt = question.params.message, kind = 'lsp_message', format_item = format_item }
    vim.cmd.redraw()
    -- CTRL-C in Neovim's own prompt raises an error, which counts as no answer.
    local shown = pcall(vim.ui.select, choices, options, function(choice)
      if not is_open(question) then
        if choice then
          idle.notify('fixwright: that question was withdrawn, so your answer changed nothing.')
        end
        return
      elseif choice ~= read_first then
        return answer(question, choice)
      end
      pane.visit('preview', function()
        prompt_when_idle(question)
      end)
    end)
    if not shown and is_open(question) then
      answer(question)
    end
  end)
end

---Suspends the handler's coroutine until there is an answer.
---@param client vim.lsp.Client
---@param params lsp.ShowMessageRequestParams
---@return lsp.MessageActionItem?
function M.ask(client, params)
  local handler = coroutine.running()
  local reply = vim.schedule_wrap(function(choice)
    coroutine.resume(handler, choice)
  end)
  local question = { params = params, client_id = client.id, reply = reply }
  table.insert(open, question)
  vim.schedule(function()
    prompt_when_idle(question)
  end)
  return coroutine.yield()
end

---Withdraws the client's oldest question. Neovim does not give a handler its request's id, but the server asks only one
---question at a time.
---@param client vim.lsp.Client
function M.withdraw(client)
  local question = vim.iter(open):find(function(each)
    return each.client_id == client.id
  end)
  if question then
    answer(question)
  end
end

return M
